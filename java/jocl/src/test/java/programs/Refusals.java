package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Mistakes that JOCL survives, and how it reports them. */
final class Refusals {
  /** JOCL's answer to these comes from the system's loader, or is a listed difference. */
  private static final Set<String> UNLIKE =
      Set.of(
          "clCreateContextFromType",
          "clGetDeviceIDs",
          "clGetPlatformInfo",
          "clSetCommandQueueProperty",
          "clCreateUserEvent",
          "clSetPrintfCallback",
          "clGetGLContextInfoAPPLE");

  private Refusals() {}

  static void run(Session s) throws Exception {
    setExceptionsEnabled(false);
    nullsEverywhere();
    for (boolean throwing : List.of(false, true)) {
      setExceptionsEnabled(throwing);
      mistakes(s);
    }
  }

  private static void nullsEverywhere() throws Exception {
    Map<Class<?>, Object> zeros = Map.of(int.class, 0, long.class, 0L, boolean.class, true);
    Map<String, Object> results = new TreeMap<>();
    for (var method : CL.class.getMethods()) {
      if (method.getName().startsWith("cl") && !UNLIKE.contains(method.getName())) {
        Object[] nulls = Arrays.stream(method.getParameterTypes()).map(zeros::get).toArray();
        results.put(method.getName(), method.invoke(null, nulls));
      }
    }
    results.forEach(Transcript::see);
  }

  private static void mistakes(Session s) {
    cl_mem data = s.upload(1, 2);
    cl_kernel kernel = s.kernel("scale");
    Pointer heap = Pointer.to(new int[4]);
    long[] one = {1};
    int[] code = {7};
    attempt("empty buffer", () -> clCreateBuffer(s.context, 0, 0, null, code));
    expect("its code", code[0], CL_INVALID_BUFFER_SIZE);
    attempt("stray host pointer", () -> clCreateBuffer(s.context, 0, 8, heap, null));
    attempt(
        "no host pointer", () -> clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, 8, null, null));
    attempt("no such kernel", () -> s.kernel("absent"));
    attempt("no such query", () -> clGetDeviceInfo(s.device, 1, 0, null, one.clone()));
    attempt("short answer", () -> clGetDeviceInfo(s.device, CL_DEVICE_NAME, 2, heap, null));
    attempt(
        "past the buffer",
        () -> clEnqueueReadBuffer(s.queue, data, true, 4, 8, heap, 0, null, null));
    attempt(
        "map past the buffer",
        () -> clEnqueueMapBuffer(s.queue, data, true, CL_MAP_READ, 4, 8, 0, null, null, null));
    attempt(
        "no pointer", () -> clEnqueueWriteBuffer(s.queue, data, true, 0, 8, null, 0, null, null));
    attempt("no such argument", () -> clSetKernelArg(kernel, 2, 4, heap));
    attempt("no value", () -> clSetKernelArg(kernel, 1, 4, null));
    attempt("wrong size", () -> clSetKernelArg(kernel, 0, 4, Pointer.to(data)));
    attempt(
        "unset arguments",
        () -> clEnqueueNDRangeKernel(s.queue, kernel, 1, null, one, null, 0, null, null));
    attempt(
        "no dimensions",
        () -> clEnqueueNDRangeKernel(s.queue, kernel, 0, null, one, null, 0, null, null));
    attempt(
        "empty wait list", () -> clEnqueueMarkerWithWaitList(s.queue, 0, new cl_event[0], null));
    attempt("no wait list", () -> clEnqueueMarkerWithWaitList(s.queue, 1, null, null));
    attempt("null event", () -> clWaitForEvents(1, new cl_event[1]));
    attempt("unfilled event", () -> clWaitForEvents(1, new cl_event[] {new cl_event()}));
    attemptLoosely("short event list", () -> clWaitForEvents(2, new cl_event[] {new cl_event()}));

    long[] zero = at(0, 0, 0);
    long[] box = at(1, 1, 1);
    attempt(
        "heap read", () -> clEnqueueReadBuffer(s.queue, data, false, 0, 8, heap, 0, null, null));
    attempt(
        "heap write", () -> clEnqueueWriteBuffer(s.queue, data, false, 0, 8, heap, 0, null, null));
    attempt(
        "heap rectangle read",
        () ->
            clEnqueueReadBufferRect(
                s.queue, data, false, zero, zero, box, 0, 0, 0, 0, heap, 0, null, null));
    attempt(
        "heap rectangle write",
        () ->
            clEnqueueWriteBufferRect(
                s.queue, data, false, zero, zero, box, 0, 0, 0, 0, heap, 0, null, null));
    attempt(
        "heap image read",
        () -> clEnqueueReadImage(s.queue, data, false, zero, box, 0, 0, heap, 0, null, null));
    attempt(
        "heap image write",
        () -> clEnqueueWriteImage(s.queue, data, false, zero, box, 0, 0, heap, 0, null, null));
  }
}
