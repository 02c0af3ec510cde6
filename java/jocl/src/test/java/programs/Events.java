package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Ordering, profiling and callbacks. */
final class Events {
  private Events() {}

  static void run(Session s) throws Exception {
    cl_mem data = s.upload(1, 2, 3, 4);
    cl_event gate = clCreateUserEvent(s.context, null);
    cl_event barrier = new cl_event();
    cl_event marker = new cl_event();
    cl_event last = new cl_event();
    clEnqueueBarrierWithWaitList(s.queue, 1, new cl_event[] {gate}, barrier);
    s.scale(s.program, data, 7);
    clEnqueueBarrier(s.queue);
    clEnqueueMarker(s.queue, marker);
    clEnqueueMarkerWithWaitList(s.queue, 2, new cl_event[] {barrier, marker, null}, last);
    clFlush(s.queue);
    expect("held back", status(marker) > CL_COMPLETE && status(last) > CL_COMPLETE, true);

    BlockingQueue<Object> calls = new LinkedBlockingQueue<>();
    clSetEventCallback(
        marker,
        CL_COMPLETE,
        (event, reached, name) ->
            calls.add(List.of(event.equals(marker), reached, status(event), name)),
        "marker");
    // Intel's CPU runtime answers nothing about a released event, even in its callback.
    // Intel's GPUs are on platforms of other names.
    if (!text((n, to, got) -> clGetPlatformInfo(s.platform, CL_PLATFORM_NAME, n, to, got))
        .equals("Intel(R) OpenCL")) {
      clReleaseEvent(marker);
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    clWaitForEvents(1, new cl_event[] {last});
    expect("let through", s.download(data, 4), ints(7, 14, 21, 28));
    expect("event callback", calls.poll(1, TimeUnit.MINUTES), List.of(true, 0, 0L, "marker"));

    clEnqueueReadBuffer(s.queue, data, true, 0, 4, Pointer.to(new int[1]), 0, null, last);
    expect(
        "filled in anew",
        number((n, to, got) -> clGetEventInfo(last, CL_EVENT_COMMAND_TYPE, n, to, got)),
        (long) CL_COMMAND_READ_BUFFER);
    long start =
        number(
            (n, to, got) -> clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_START, n, to, got));
    long end =
        number((n, to, got) -> clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, n, to, got));
    expect("profiled", 0 < start && start <= end, true);

    cl_mem doomed = s.upload(0);
    for (String name : List.of("first", "second")) {
      clSetMemObjectDestructorCallback(
          doomed, (memory, given) -> calls.add(given + " " + memory.equals(doomed)), name);
    }
    clReleaseMemObject(doomed);
    expect(
        "destructors",
        calls.poll(1, TimeUnit.MINUTES) + ", " + calls.poll(1, TimeUnit.MINUTES),
        "second true, first true");
  }

  private static long status(cl_event event) {
    return number(
        (n, to, got) -> clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, n, to, got));
  }
}
