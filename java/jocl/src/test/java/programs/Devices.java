package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Platforms, devices, contexts and queues, and how references count. */
final class Devices {
  private Devices() {}

  static void run(Session s) {
    see(
        "platform",
        text((n, to, got) -> clGetPlatformInfo(s.platform, CL_PLATFORM_NAME, n, to, got)));
    see("device", text((n, to, got) -> clGetDeviceInfo(s.device, CL_DEVICE_NAME, n, to, got)));
    long[] sizes = new long[4];
    clGetDeviceInfo(
        s.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, 24, Pointer.to(sizes).withByteOffset(8), null);
    see("item sizes", sizes);
    ByteBuffer units = direct(0, -1);
    clGetDeviceInfo(s.device, CL_DEVICE_MAX_COMPUTE_UNITS, 8, Pointer.to(units), null);
    see("units", ints(units));
    cl_platform_id owner = new cl_platform_id();
    clGetDeviceInfo(s.device, CL_DEVICE_PLATFORM, Sizeof.cl_platform_id, Pointer.to(owner), null);
    expect("same platform", Set.of(s.platform).contains(owner), true);
    expect("unload", clUnloadCompiler() | clUnloadPlatformCompiler(s.platform), CL_SUCCESS);
    contexts(s);
    counts(s);
    subDevices(s);
  }

  private static void contexts(Session s) {
    int[] code = {7};
    cl_context context =
        clCreateContextFromType(s.properties(), CL_DEVICE_TYPE_ALL, null, null, code);
    expect("code", code[0], CL_SUCCESS);
    cl_device_id[] devices = new cl_device_id[16];
    clGetContextInfo(
        context, CL_CONTEXT_DEVICES, 16L * Sizeof.cl_device_id, Pointer.to(devices), null);
    expect("devices", devices[0].equals(s.device) && devices[15] == null, true);

    cl_queue_properties properties = new cl_queue_properties();
    properties.addProperty(CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(context, devices[0], properties, null);
    expect(
        "profiling",
        number((n, to, got) -> clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, n, to, got)),
        CL_QUEUE_PROFILING_ENABLE);

    // The queue keeps its context, which a query brings back. A driver need not take it again.
    clReleaseContext(context);
    cl_context again = new cl_context();
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, Sizeof.cl_context, Pointer.to(again), null);
    expect("same context", again.equals(context), true);
    try {
      clRetainContext(again);
    } catch (CLException refused) {
      expect("refused", refused.getStatus(), CL_INVALID_CONTEXT);
      return;
    } finally {
      clReleaseCommandQueue(queue);
    }
    expect("still usable", clReleaseMemObject(clCreateBuffer(again, 0, 4, null, null)), CL_SUCCESS);
    clReleaseContext(again);
  }

  private static void counts(Session s) {
    cl_mem data = s.upload(1);
    cl_kernel kernel = s.kernel("sum");
    cl_event event = clCreateUserEvent(s.context, null);
    cl_sampler sampler =
        clCreateSampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null);
    count(
        (n, to, got) -> clGetContextInfo(s.context, CL_CONTEXT_REFERENCE_COUNT, n, to, got),
        () -> clRetainContext(s.context),
        () -> clReleaseContext(s.context));
    count(
        (n, to, got) -> clGetCommandQueueInfo(s.queue, CL_QUEUE_REFERENCE_COUNT, n, to, got),
        () -> clRetainCommandQueue(s.queue),
        () -> clReleaseCommandQueue(s.queue));
    count(
        (n, to, got) -> clGetProgramInfo(s.program, CL_PROGRAM_REFERENCE_COUNT, n, to, got),
        () -> clRetainProgram(s.program),
        () -> clReleaseProgram(s.program));
    count(
        (n, to, got) -> clGetMemObjectInfo(data, CL_MEM_REFERENCE_COUNT, n, to, got),
        () -> clRetainMemObject(data),
        () -> clReleaseMemObject(data));
    count(
        (n, to, got) -> clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, n, to, got),
        () -> clRetainKernel(kernel),
        () -> clReleaseKernel(kernel));
    count(
        (n, to, got) -> clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, n, to, got),
        () -> clRetainEvent(event),
        () -> clReleaseEvent(event));
    count(
        (n, to, got) -> clGetSamplerInfo(sampler, CL_SAMPLER_REFERENCE_COUNT, n, to, got),
        () -> clRetainSampler(sampler),
        () -> clReleaseSampler(sampler));
    clSetUserEventStatus(event, CL_COMPLETE);
  }

  private static void count(Query references, Runnable retain, Runnable release) {
    long before = number(references);
    retain.run();
    expect("retained", number(references) - before, 1L);
    release.run();
    expect("released", number(references) - before, 0L);
  }

  private static void subDevices(Session s) {
    expect(
        "root device",
        clRetainDevice(s.device) | clReleaseDevice(s.device) | clReleaseDevice(s.device),
        CL_SUCCESS);
    if (number(
            (n, to, got) ->
                clGetDeviceInfo(s.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, n, to, got))
        < 2) {
      see("skipped", "sub-devices");
      return;
    }
    cl_device_id[] parts = s.subDevices();
    expect(
        "one unit",
        number((n, to, got) -> clGetDeviceInfo(parts[1], CL_DEVICE_MAX_COMPUTE_UNITS, n, to, got)),
        1L);
    cl_device_id parent = new cl_device_id();
    clGetDeviceInfo(
        parts[0], CL_DEVICE_PARENT_DEVICE, Sizeof.cl_device_id, Pointer.to(parent), null);
    expect("parent", parent.equals(s.device), true);
    count(
        (n, to, got) -> clGetDeviceInfo(parts[0], CL_DEVICE_REFERENCE_COUNT, n, to, got),
        () -> clRetainDevice(parts[0]),
        () -> clReleaseDevice(parts[0]));
    Arrays.stream(parts).forEach(CL::clReleaseDevice);
  }
}
