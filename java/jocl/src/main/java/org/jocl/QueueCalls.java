package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Command queues, and the commands that only order others. */
final class QueueCalls {
  private QueueCalls() {}

  static cl_command_queue clCreateCommandQueue(
      Call call, cl_context context, cl_device_id device, long properties) {
    long queue =
        OpenCL.clCreateCommandQueue(
            call.context(context), call.device(device), properties, call.statusOut());
    return call.created(new cl_command_queue(), Kind.QUEUE, queue);
  }

  static cl_command_queue clCreateCommandQueueWithProperties(
      Call call, cl_context context, cl_device_id device, cl_queue_properties properties) {
    long queue =
        OpenCL.clCreateCommandQueueWithProperties(
            call.context(context),
            call.device(device),
            call.properties(properties),
            call.statusOut());
    return call.created(new cl_command_queue(), Kind.QUEUE, queue);
  }

  static int clGetCommandQueueInfo(
      Call call,
      cl_command_queue command_queue,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.QUEUE,
        call.use(command_queue, Kind.QUEUE),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clSetCommandQueueProperty(
      Call call,
      cl_command_queue command_queue,
      long properties,
      boolean enable,
      long[] old_properties) {
    long old = call.slot();
    Failure.check(
        OpenCL.clSetCommandQueueProperty(
            call.queue(command_queue), properties, enable ? 1 : 0, old));
    Reports.put(old_properties, call.getWord(old, 0));
    return CL_SUCCESS;
  }

  static int clFlush(Call call, cl_command_queue command_queue) {
    return OpenCL.clFlush(call.queue(command_queue));
  }

  static int clFinish(Call call, cl_command_queue command_queue) {
    long queue = call.queue(command_queue);
    call.blocking(true);
    return OpenCL.clFinish(queue);
  }

  static int clEnqueueMarkerWithWaitList(
      Call call,
      cl_command_queue command_queue,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueMarkerWithWaitList(
        call.queue(command_queue),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueBarrierWithWaitList(
      Call call,
      cl_command_queue command_queue,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueBarrierWithWaitList(
        call.queue(command_queue),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueMarker(Call call, cl_command_queue command_queue, cl_event event) {
    long queue = call.queue(command_queue);
    return OpenCL.clEnqueueMarker(queue, event == null ? 0 : call.eventOut(event));
  }

  static int clEnqueueBarrier(Call call, cl_command_queue command_queue) {
    long queue = call.queue(command_queue);
    return call.needsLoan() && Queries.isOfPocl(queue)
        ? OpenCL.clEnqueueBarrierWithWaitList(queue, 0, 0, call.eventOut(null))
        : OpenCL.clEnqueueBarrier(queue);
  }

  static int clEnqueueWaitForEvents(
      Call call, cl_command_queue command_queue, int num_events, cl_event[] event_list) {
    long queue = call.queue(command_queue);
    long events = call.list(num_events, event_list, Kind.EVENT);
    if (num_events == 0 || events == 0) {
      return CL_INVALID_VALUE;
    }
    // PoCL ends the process in this function, but has its successor.
    return Queries.isOfPocl(queue)
        ? OpenCL.clEnqueueBarrierWithWaitList(queue, num_events, events, call.eventOut(null))
        : OpenCL.clEnqueueWaitForEvents(queue, num_events, call.forQueue(num_events, events));
  }
}
