package org.jocl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Retries;

/** Retaining and releasing. */
final class ReferenceCalls {
  private ReferenceCalls() {}

  static int clRetainDevice(cl_device_id device) {
    return retain(device, Kind.DEVICE);
  }

  static int clReleaseDevice(cl_device_id device) {
    return release(device, Kind.DEVICE);
  }

  static int clRetainContext(cl_context context) {
    return retain(context, Kind.CONTEXT);
  }

  static int clReleaseContext(cl_context context) {
    return release(context, Kind.CONTEXT);
  }

  static int clRetainCommandQueue(cl_command_queue command_queue) {
    return retain(command_queue, Kind.QUEUE);
  }

  static int clReleaseCommandQueue(cl_command_queue command_queue) {
    return release(command_queue, Kind.QUEUE);
  }

  static int clRetainMemObject(cl_mem memobj) {
    return retain(memobj, Kind.MEMORY);
  }

  static int clReleaseMemObject(cl_mem memobj) {
    return release(memobj, Kind.MEMORY);
  }

  static int clRetainSampler(cl_sampler sampler) {
    return retain(sampler, Kind.SAMPLER);
  }

  static int clReleaseSampler(cl_sampler sampler) {
    return release(sampler, Kind.SAMPLER);
  }

  static int clRetainProgram(cl_program program) {
    return retain(program, Kind.PROGRAM);
  }

  static int clReleaseProgram(cl_program program) {
    return release(program, Kind.PROGRAM);
  }

  static int clRetainKernel(cl_kernel kernel) {
    return retain(kernel, Kind.KERNEL);
  }

  static int clReleaseKernel(cl_kernel kernel) {
    return release(kernel, Kind.KERNEL);
  }

  static int clRetainEvent(cl_event event) {
    return retain(event, Kind.EVENT);
  }

  static int clReleaseEvent(cl_event event) {
    return release(event, Kind.EVENT);
  }

  private static int retain(NativePointerObject handle, Kind kind) {
    return Resource.of(handle, kind, kind.invalid).retain();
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
      Retries.of(() -> OpenCL.clFlush(resource.address));
      resource.drop();
    }
    if (resource.hasDestructor && !resource.isAlive()) {
      Notices.drain();
    }
    return status;
  }
}
