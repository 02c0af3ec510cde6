package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Sources, binaries, links, kernels and their arguments. */
final class Programs {
  private Programs() {}

  /** A build's callback, which may come after the call has returned. */
  private static final class Heard implements BuildProgramFunction {
    private final CompletableFuture<List<Object>> arguments = new CompletableFuture<>();

    @Override
    public void function(cl_program program, Object data) {
      arguments.complete(Arrays.asList(program, data));
    }

    List<Object> await() {
      return arguments.orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  static void run(Session s) {
    sources(s);
    binaries(s);
    links(s);
    kernels(s);
    arguments(s);
    reduction(s);
  }

  private static void sources(Session s) {
    cl_program parts =
        clCreateProgramWithSource(
            s.context, 2, new String[] {"abc ", "defg"}, new long[] {0, 2}, null);
    expect(
        "source",
        text((n, to, got) -> clGetProgramInfo(parts, CL_PROGRAM_SOURCE, n, to, got)),
        "abc de");

    cl_program bad = s.source("kernel void k() { undeclared; }");
    Heard failure = new Heard();
    try {
      // A driver that builds in the background has no failure to return yet.
      clBuildProgram(bad, 0, null, null, failure, "data");
      failure.await();
      clBuildProgram(bad, 0, null, null, null, null);
      throw new AssertionError("the build did not fail");
    } catch (CLException e) {
      see("failed build's callback", failure.await().get(1));
      String log =
          text(
              (n, to, got) ->
                  clGetProgramBuildInfo(bad, s.device, CL_PROGRAM_BUILD_LOG, n, to, got));
      expect("status", e.getStatus(), CL_BUILD_PROGRAM_FAILURE);
      expect("log", log.contains("undeclared") && e.getMessage().contains(log), true);
      see("message", e.getMessage().replace(log, "LOG"));
    }

    String builtIn =
        text((n, to, got) -> clGetDeviceInfo(s.device, CL_DEVICE_BUILT_IN_KERNELS, n, to, got))
            .split(";", 2)[0];
    attempt(
        "built in",
        () ->
            clReleaseProgram(
                clCreateProgramWithBuiltInKernels(
                    s.context, 1, new cl_device_id[] {s.device}, builtIn, null)));
  }

  private static void binaries(Session s) {
    cl_program original = s.build(SOURCE.lines().findFirst().orElseThrow(), null);
    long[] size = {0};
    clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size), null);
    byte[][] binary = {new byte[(int) size[0]]};
    clGetProgramInfo(
        original, CL_PROGRAM_BINARIES, Sizeof.POINTER, Pointer.to(Pointer.to(binary[0])), null);
    int[] status = {7};
    cl_device_id[] devices = {s.device};
    cl_program loaded =
        clCreateProgramWithBinary(s.context, 1, devices, size, binary, status, null);
    expect("binary status", status[0], CL_SUCCESS);
    Heard built = new Heard();
    clBuildProgram(loaded, 1, devices, null, built, loaded);
    expect("built", built.await().equals(List.of(loaded, loaded)), true);
    cl_mem data = s.upload(1, 2, 3, 4);
    s.scale(loaded, data, 3);
    expect("from a binary", s.download(data, 4), ints(3, 6, 9, 12));
  }

  private static void links(Session s) {
    cl_program main =
        s.source(
            "#include \"more.h\"\nkernel void scale(global int *data, int by) { data[get_global_id(0)] *= by + MORE; }");
    cl_program[] headers = {s.source("#define MORE (BASE + 1)")};
    Heard compiled = new Heard();
    clCompileProgram(main, 0, null, "-DBASE=4", 1, headers, new String[] {"more.h"}, compiled, 1);
    see("compiled", compiled.await().get(1));
    Heard joined = new Heard();
    cl_program linked =
        clLinkProgram(s.context, 0, null, null, 1, new cl_program[] {main}, joined, 2, null);
    see("linked", joined.await().get(1));
    cl_mem data = s.upload(1, 2, 3, 4);
    s.scale(linked, data, 5);
    expect("from a link", s.download(data, 4), ints(10, 20, 30, 40));
  }

  private static void kernels(Session s) {
    int[] count = {0};
    clCreateKernelsInProgram(s.program, 0, null, count);
    cl_kernel[] kernels = new cl_kernel[count[0]];
    clCreateKernelsInProgram(s.program, kernels.length, kernels, null);
    Set<String> names = new TreeSet<>();
    for (cl_kernel kernel : kernels) {
      names.add(
          text((n, to, got) -> clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, n, to, got))
              + " "
              + text(
                  (n, to, got) -> clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, n, to, got)));
      see(
          "group",
          number(
              (n, to, got) ->
                  clGetKernelWorkGroupInfo(
                      kernel, s.device, CL_KERNEL_WORK_GROUP_SIZE, n, to, got)));
      clReleaseKernel(kernel);
    }
    expect("kernels", names.toString(), "[echo c, sample sampler, scale factor, sum part]");
  }

  private static void arguments(Session s) {
    cl_kernel echo = s.kernel("echo\0");
    cl_mem out = s.upload(new int[6]);
    clSetKernelArg(echo, 0, Sizeof.cl_mem, new Pointer());
    clSetKernelArg(echo, 0, Sizeof.cl_mem, Pointer.to(new cl_mem[] {null, out}).withByteOffset(8));
    clSetKernelArg(echo, 1, Sizeof.cl_char, Pointer.to(new byte[] {0, -1}).withByteOffset(1));
    clSetKernelArg(echo, 2, Sizeof.cl_short, Pointer.to(ints(-2 << 16)).withByteOffset(2));
    clSetKernelArg(echo, 3, Sizeof.cl_long, Pointer.to(direct(0, 3)));
    clSetKernelArg(
        echo,
        4,
        Sizeof.cl_float,
        Pointer.toBuffer(FloatBuffer.wrap(new float[] {0, 4.5f}).position(1)));
    clSetKernelArg(echo, 5, Sizeof.cl_double, Pointer.to(new double[] {-5.5}));
    clSetKernelArg(echo, 6, Sizeof.cl_float3, Pointer.to(new float[] {0, 0, 6}));
    clEnqueueTask(s.queue, echo, 0, null, null);
    float[] echoed = new float[6];
    clEnqueueReadBuffer(s.queue, out, true, 0, 24, Pointer.to(echoed), 0, null, null);
    expect("arguments", echoed, new float[] {-1, -2, 3, 4.5f, -5.5f, 6});
  }

  private static void reduction(Session s) {
    cl_kernel sum = s.kernel("sum");
    cl_mem sums = s.upload(0, 0);
    clSetKernelArg(sum, 0, Sizeof.cl_mem, Pointer.to(s.upload(100, 1, 2, 3, 4, 5, 6, 7, 8)));
    clSetKernelArg(sum, 1, 4L * Sizeof.cl_int, null);
    clSetKernelArg(sum, 2, Sizeof.cl_mem, Pointer.to(new long[] {sums.getNativePointer()}));
    clEnqueueNDRangeKernel(
        s.queue, sum, 1, new long[] {1}, new long[] {8, 99}, new long[] {4}, 0, null, null);
    expect("sums", s.download(sums, 2), ints(10, 26));
  }
}
