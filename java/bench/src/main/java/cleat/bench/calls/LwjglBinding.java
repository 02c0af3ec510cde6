package cleat.bench.calls;

import static cleat.bench.calls.Natives.check;

import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;

/** Its raw handles also serve the benchmarks that call C of their own. */
final class LwjglBinding implements Binding {
  private final IntBuffer anInt = BufferUtils.createIntBuffer(1);
  private final LongBuffer aLong = BufferUtils.createLongBuffer(1);
  private final PointerBuffer items = BufferUtils.createPointerBuffer(1).put(0, ITEMS);

  final long platform;
  final long device;
  final long queue;
  final long kernel;
  final long even;
  final long odd;
  final long event;

  LwjglBinding() {
    PointerBuffer one = BufferUtils.createPointerBuffer(1);
    check(CL10.clGetPlatformIDs(one, (IntBuffer) null));
    platform = one.get(0);
    check(CL10.clGetDeviceIDs(platform, CL10.CL_DEVICE_TYPE_DEFAULT, one, (IntBuffer) null));
    device = one.get(0);
    long context = CL10.clCreateContext(null, device, null, 0, anInt);
    queue = CL10.clCreateCommandQueue(context, device, 0, anInt);
    long program = CL10.clCreateProgramWithSource(context, SOURCE, anInt);
    check(CL10.clBuildProgram(program, device, "", null, 0));
    kernel = CL10.clCreateKernel(program, KERNEL, anInt);
    even = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, BUFFER_BYTES, anInt);
    odd = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, BUFFER_BYTES, anInt);
    event = CL11.clCreateUserEvent(context, anInt);
    check(CL11.clSetUserEventStatus(event, CL10.CL_COMPLETE));
  }

  static LwjglBinding prepared() {
    LwjglBinding binding = new LwjglBinding();
    binding.prepare();
    return binding;
  }

  @Override
  public void setInt(int index, int value) {
    check(CL10.clSetKernelArg(kernel, index, anInt.put(0, value)));
  }

  @Override
  public void setBuffer(int which) {
    check(CL10.clSetKernelArg(kernel, 0, aLong.put(0, (which & 1) == 0 ? even : odd)));
  }

  @Override
  public void enqueue() {
    check(CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, items, items, null, null));
  }

  @Override
  public void finish() {
    check(CL10.clFinish(queue));
  }

  @Override
  public int eventStatus() {
    check(CL10.clGetEventInfo(event, CL10.CL_EVENT_COMMAND_EXECUTION_STATUS, anInt, null));
    return anInt.get(0);
  }

  @Override
  public int computeUnits() {
    check(CL10.clGetDeviceInfo(device, CL10.CL_DEVICE_MAX_COMPUTE_UNITS, anInt, null));
    return anInt.get(0);
  }

  @Override
  public long maxAllocationBytes() {
    check(CL10.clGetDeviceInfo(device, CL10.CL_DEVICE_MAX_MEM_ALLOC_SIZE, aLong, null));
    return aLong.get(0);
  }
}
