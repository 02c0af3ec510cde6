package programs;

import static org.jocl.CL.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** A device with a context, a queue and some kernels, set up as JOCL's samples do it. */
public final class Session implements AutoCloseable {
  public static final String SOURCE =
      """
      kernel void scale(global int *data, int factor) { data[get_global_id(0)] *= factor; }
      kernel void sum(global const int *data, local int *part, global int *sums) {
        size_t me = get_local_id(0);
        part[me] = data[get_global_id(0)];
        for (size_t step = get_local_size(0) / 2; step; step /= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (me < step) part[me] += part[me + step];
        }
        if (me == 0) sums[get_group_id(0)] = part[0];
      }
      kernel void echo(global float *out, char c, short s, long l, float f, double d, float3 v) {
        out[0] = c; out[1] = s; out[2] = l >> 32; out[3] = f; out[4] = d; out[5] = v.z;
      }
      kernel void sample(read_only image2d_t image, sampler_t sampler, global uint *out) {
        *out = read_imageui(image, sampler, (int2)(2, 1)).x;
      }
      """;

  public cl_platform_id platform;
  public final cl_device_id device = new cl_device_id();
  public final cl_context context;
  public final cl_command_queue queue;
  public final cl_program program;

  /** A CPU device, unless CLEAT_DEVICE is {@code gpu}. */
  public Session() {
    setExceptionsEnabled(false);
    long type =
        "gpu".equals(System.getenv("CLEAT_DEVICE")) ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    int[] count = {0};
    clGetPlatformIDs(0, null, count);
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    clGetPlatformIDs(platforms.length, platforms, null);
    for (int i = 0; i < platforms.length && platform == null; i++) {
      if (clGetDeviceIDs(platforms[i], type, 1, new cl_device_id[] {device}, null) == CL_SUCCESS) {
        platform = platforms[i];
      }
    }
    if (platform == null) {
      throw new NoSuchElementException("there is no OpenCL device of type " + type);
    }
    setExceptionsEnabled(true);
    context = clCreateContext(properties(), 1, new cl_device_id[] {device}, null, null, null);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, null);
    program = build(SOURCE, "-cl-kernel-arg-info");
  }

  cl_context_properties properties() {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL_CONTEXT_PLATFORM, platform);
    return properties;
  }

  cl_program source(String text) {
    return clCreateProgramWithSource(context, 1, new String[] {text}, null, null);
  }

  public cl_program build(String text, String options) {
    cl_program built = source(text);
    clBuildProgram(built, 0, null, options, null, null);
    return built;
  }

  public cl_kernel kernel(String name) {
    return clCreateKernel(program, name, null);
  }

  /** The device in parts of one compute unit, for the caller to release. */
  public cl_device_id[] subDevices() {
    cl_device_partition_property equally = new cl_device_partition_property();
    equally.addProperty(CL_DEVICE_PARTITION_EQUALLY, 1);
    int[] count = {0};
    clCreateSubDevices(device, equally, 0, null, count);
    cl_device_id[] parts = new cl_device_id[count[0]];
    clCreateSubDevices(device, equally, parts.length, parts, null);
    return parts;
  }

  public cl_mem upload(int... values) {
    return clCreateBuffer(
        context, CL_MEM_COPY_HOST_PTR, 4L * values.length, Pointer.to(values), null);
  }

  public int[] download(cl_mem buffer, int count) {
    int[] values = new int[count];
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4L * count, Pointer.to(values), 0, null, null);
    return values;
  }

  /** Multiplies the first four numbers, with a kernel of a program like {@link #program}. */
  public void scale(cl_program from, cl_mem data, int factor) {
    cl_kernel kernel = clCreateKernel(from, "scale", null);
    clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(data));
    clSetKernelArg(kernel, 1, Sizeof.cl_int, Pointer.to(new int[] {factor}));
    clEnqueueNDRangeKernel(queue, kernel, 1, null, new long[] {4}, null, 0, null, null);
    clReleaseKernel(kernel);
  }

  public boolean hasSvm() {
    return text((size, to, got) -> clGetDeviceInfo(device, CL_DEVICE_VERSION, size, to, got))
                .compareTo("OpenCL 2")
            > 0
        && number(
                (size, to, got) ->
                    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, size, to, got))
            != 0;
  }

  /** A {@code clGet*Info} with its first arguments given. */
  public interface Query {
    int ask(long size, Pointer value, long[] sizeRet);
  }

  public static String text(Query query) {
    long[] size = {0};
    query.ask(0, null, size);
    byte[] text = new byte[(int) size[0]];
    query.ask(text.length, Pointer.to(text), null);
    return new String(text, 0, text.length - 1, java.nio.charset.StandardCharsets.UTF_8);
  }

  public static long number(Query query) {
    long[] size = {0};
    query.ask(0, null, size);
    ByteBuffer value = ByteBuffer.allocate((int) size[0]).order(ByteOrder.nativeOrder());
    query.ask(size[0], Pointer.to(value), null);
    return size[0] == Sizeof.cl_int ? value.getInt(0) : value.getLong(0);
  }

  public static ByteBuffer direct(int... values) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(4 * values.length).order(ByteOrder.nativeOrder());
    buffer.asIntBuffer().put(values);
    return buffer;
  }

  public static int[] ints(ByteBuffer buffer) {
    int[] values = new int[buffer.capacity() / 4];
    buffer.duplicate().clear().order(ByteOrder.nativeOrder()).asIntBuffer().get(values);
    return values;
  }

  public static int[] ints(int... values) {
    return values;
  }

  public static long[] at(long x, long y, long z) {
    return new long[] {x, y, z};
  }

  @Override
  public void close() {
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }
}
