package org.jocl;

import cleat.internal.opencl.OpenCL;

/** Retaining and releasing. */
final class ReferenceCalls {
  private ReferenceCalls() {}

  static int clRetainDevice(Call call, cl_device_id device) {
    return call.use(device, Kind.DEVICE).retain();
  }

  static int clReleaseDevice(cl_device_id device) {
    return release(device, Kind.DEVICE);
  }

  static int clRetainContext(Call call, cl_context context) {
    return call.use(context, Kind.CONTEXT).retain();
  }

  static int clReleaseContext(cl_context context) {
    return release(context, Kind.CONTEXT);
  }

  static int clRetainCommandQueue(Call call, cl_command_queue command_queue) {
    return call.use(command_queue, Kind.QUEUE).retain();
  }

  static int clReleaseCommandQueue(cl_command_queue command_queue) {
    return release(command_queue, Kind.QUEUE);
  }

  static int clRetainMemObject(Call call, cl_mem memobj) {
    return call.use(memobj, Kind.MEMORY).retain();
  }

  static int clReleaseMemObject(cl_mem memobj) {
    return release(memobj, Kind.MEMORY);
  }

  static int clRetainSampler(Call call, cl_sampler sampler) {
    return call.use(sampler, Kind.SAMPLER).retain();
  }

  static int clReleaseSampler(cl_sampler sampler) {
    return release(sampler, Kind.SAMPLER);
  }

  static int clRetainProgram(Call call, cl_program program) {
    return call.use(program, Kind.PROGRAM).retain();
  }

  static int clReleaseProgram(cl_program program) {
    return release(program, Kind.PROGRAM);
  }

  static int clRetainKernel(Call call, cl_kernel kernel) {
    return call.use(kernel, Kind.KERNEL).retain();
  }

  static int clReleaseKernel(cl_kernel kernel) {
    return release(kernel, Kind.KERNEL);
  }

  static int clRetainEvent(Call call, cl_event event) {
    return call.use(event, Kind.EVENT).retain();
  }

  static int clReleaseEvent(cl_event event) {
    return release(event, Kind.EVENT);
  }

  private static int release(NativePointerObject handle, Kind kind) {
    Resource resource = Resource.of(handle, kind, kind.invalid);
    if (kind != Kind.EVENT) {
      // The events of finished transfers still hold their queues and contexts.
      Loans.collect();
    }
    int status = resource.release();
    if (kind == Kind.QUEUE && resource.acquire()) {
      // A release flushes the queue, and this one may have been put off.
      OpenCL.clFlush(resource.address);
      resource.drop();
    }
    if (resource.hasDestructor && !resource.isAlive()) {
      Notices.drain();
    }
    return status;
  }
}
