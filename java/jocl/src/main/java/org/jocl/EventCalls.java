package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Events. */
final class EventCalls {
  private EventCalls() {}

  static int clWaitForEvents(Call call, int num_events, cl_event[] event_list) {
    long events = call.list(num_events, event_list, Kind.EVENT);
    call.blocking(true);
    return OpenCL.clWaitForEvents(num_events, events);
  }

  static int clGetEventInfo(
      Call call,
      cl_event event,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    int status =
        Info.get(
            call,
            Shortcuts.EVENT,
            call.use(event, Kind.EVENT),
            0,
            param_name,
            param_value_size,
            param_value,
            param_value_size_ret);
    // Polling is one way to wait.
    HeapMirror.afterWait(0);
    return status;
  }

  static int clGetEventProfilingInfo(
      Call call,
      cl_event event,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.PROFILING,
        call.use(event, Kind.EVENT),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static cl_event clCreateUserEvent(Call call, cl_context context) {
    return UserEvents.create(call, call.context(context));
  }

  static int clSetUserEventStatus(Call call, cl_event event, int execution_status) {
    int status = UserEvents.set(call.use(event, Kind.EVENT).address, execution_status);
    if (execution_status < CL_COMPLETE) {
      EventCallback.fireFailed();
    }
    EventCallback.settle();
    return status;
  }

  static int clSetEventCallback(
      Call call,
      cl_event event,
      int command_exec_callback_type,
      EventCallbackFunction pfn_notify,
      Object user_data) {
    Resource resource = call.use(event, Kind.EVENT);
    if (pfn_notify == null) {
      return CL_INVALID_VALUE;
    }
    return new EventCallback(resource, pfn_notify, user_data).register(command_exec_callback_type);
  }
}
