package cleat.bench.calls;

import static cleat.bench.calls.Natives.check;

import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** JOCL itself or cleat-jocl, whichever comes first on the class path. */
final class JoclBinding implements Binding {
  private final int[] anInt = new int[1];
  private final long[] aLong = new long[1];
  private final long[] items = {ITEMS};
  private final Pointer toInt = Pointer.to(anInt);
  private final Pointer toLong = Pointer.to(aLong);
  private final Pointer toEven;
  private final Pointer toOdd;

  private final cl_device_id device;
  private final cl_kernel kernel;
  private final cl_event event;
  final cl_context context;
  final cl_command_queue queue;
  final cl_mem even;

  @SuppressWarnings("deprecation") // Its successor needs OpenCL 2.0.
  JoclBinding() {
    cl_platform_id[] platforms = new cl_platform_id[1];
    cl_device_id[] devices = new cl_device_id[1];
    check(CL.clGetPlatformIDs(1, platforms, null));
    check(CL.clGetDeviceIDs(platforms[0], CL.CL_DEVICE_TYPE_ALL, 1, devices, null));
    device = devices[0];
    context = CL.clCreateContext(null, 1, devices, null, null, null);
    queue = CL.clCreateCommandQueue(context, device, 0, null);
    cl_program program =
        CL.clCreateProgramWithSource(context, 1, new String[] {SOURCE}, null, null);
    check(CL.clBuildProgram(program, 0, null, null, null, null));
    kernel = CL.clCreateKernel(program, KERNEL, null);
    even = CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, BUFFER_BYTES, null, null);
    toEven = Pointer.to(even);
    toOdd = Pointer.to(CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, BUFFER_BYTES, null, null));
    event = CL.clCreateUserEvent(context, null);
    check(CL.clSetUserEventStatus(event, CL.CL_COMPLETE));
  }

  @Override
  public void setInt(int index, int value) {
    check(CL.clSetKernelArg(kernel, index, Sizeof.cl_int, Pointer.to(new int[] {value})));
  }

  @Override
  public void setBuffer(int which) {
    check(CL.clSetKernelArg(kernel, 0, Sizeof.cl_mem, (which & 1) == 0 ? toEven : toOdd));
  }

  @Override
  public void enqueue() {
    check(CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, items, items, 0, null, null));
  }

  @Override
  public void finish() {
    check(CL.clFinish(queue));
  }

  @Override
  public int eventStatus() {
    check(
        CL.clGetEventInfo(event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, Sizeof.cl_int, toInt, null));
    return anInt[0];
  }

  @Override
  public int computeUnits() {
    check(CL.clGetDeviceInfo(device, CL.CL_DEVICE_MAX_COMPUTE_UNITS, Sizeof.cl_uint, toInt, null));
    return anInt[0];
  }

  @Override
  public long maxAllocationBytes() {
    check(
        CL.clGetDeviceInfo(device, CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE, Sizeof.cl_ulong, toLong, null));
    return aLong[0];
  }
}
