package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Making, describing and launching kernels. */
final class KernelCalls {
  private static final int MAX_DIMENSIONS = 3;

  private KernelCalls() {}

  static cl_kernel clCreateKernel(Call call, cl_program program, String kernel_name) {
    long kernel =
        OpenCL.clCreateKernel(
            call.use(program, Kind.PROGRAM).address, call.text(kernel_name), call.statusOut());
    return call.created(new cl_kernel(), Kind.KERNEL, kernel);
  }

  static int clCreateKernelsInProgram(
      Call call, cl_program program, int num_kernels, cl_kernel[] kernels, int[] num_kernels_ret) {
    Listing list = new Listing(call, num_kernels, kernels);
    int status =
        OpenCL.clCreateKernelsInProgram(
            call.use(program, Kind.PROGRAM).address, list.capacity, list.handlesOut, list.countOut);
    return list.created(status, Kind.KERNEL, num_kernels_ret);
  }

  static int clGetKernelInfo(
      Call call,
      cl_kernel kernel,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.KERNEL,
        call.use(kernel, Kind.KERNEL),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clGetKernelArgInfo(
      Call call,
      cl_kernel kernel,
      int arg_indx,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.ARGUMENT,
        call.use(kernel, Kind.KERNEL),
        arg_indx,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clGetKernelWorkGroupInfo(
      Call call,
      cl_kernel kernel,
      cl_device_id device,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    Resource about = call.use(kernel, Kind.KERNEL);
    long detail = device == null || device.nativePointer == 0 ? 0 : call.device(device);
    return Info.get(
        call,
        Shortcuts.WORK_GROUP,
        about,
        detail,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clEnqueueNDRangeKernel(
      Call call,
      cl_command_queue command_queue,
      cl_kernel kernel,
      int work_dim,
      long[] global_work_offset,
      long[] global_work_size,
      long[] local_work_size,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Resource target = Resource.of(kernel, Kind.KERNEL, CL_INVALID_KERNEL);
    if (work_dim < 1 || work_dim > MAX_DIMENSIONS) {
      return CL_INVALID_WORK_DIMENSION;
    }
    boolean plain =
        work_dim == 1
            && global_work_offset == null
            && startsPositive(global_work_size)
            && (local_work_size == null || startsPositive(local_work_size));
    boolean alone = num_events_in_wait_list == 0 && event_wait_list == null && event == null;
    synchronized (target) {
      prepareLaunch(call, command_queue.resource, target);
      if (plain && alone && !call.needsLoan()) {
        long group = local_work_size == null ? 0 : local_work_size[0];
        return Shortcuts.enqueue1D(queue, target.address, global_work_size[0], group);
      }
      long offset = call.sizes(global_work_offset, work_dim, CL_INVALID_GLOBAL_OFFSET);
      long global = call.sizes(global_work_size, work_dim, CL_INVALID_GLOBAL_WORK_SIZE);
      long local = call.sizes(local_work_size, work_dim, CL_INVALID_WORK_GROUP_SIZE);
      return OpenCL.clEnqueueNDRangeKernel(
          queue,
          target.address,
          work_dim,
          offset,
          global,
          local,
          num_events_in_wait_list,
          call.waits(num_events_in_wait_list, event_wait_list),
          call.eventOut(event));
    }
  }

  /** The caller holds the kernel's monitor. */
  private static void prepareLaunch(Call call, Resource queue, Resource kernel) {
    KernelArguments arguments = kernel.arguments();
    arguments.use(call, queue.address);
    queue.requireSameDriver(kernel);
    if (Tether.isNeeded() && arguments.tiedQueue != queue) {
      Tether.tie(kernel, queue);
      arguments.tiedQueue = queue;
    }
  }

  private static boolean startsPositive(long[] sizes) {
    return sizes != null && sizes.length > 0 && sizes[0] > 0;
  }

  static int clEnqueueTask(
      Call call,
      cl_command_queue command_queue,
      cl_kernel kernel,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    Resource target = Resource.of(kernel, Kind.KERNEL, CL_INVALID_KERNEL);
    synchronized (target) {
      prepareLaunch(call, command_queue.resource, target);
      return OpenCL.clEnqueueTask(
          queue,
          target.address,
          num_events_in_wait_list,
          call.waits(num_events_in_wait_list, event_wait_list),
          call.eventOut(event));
    }
  }

  /** {@code args} reaches the function as it is, so its size and the places within it go unused. */
  static int clEnqueueNativeKernel(
      Call call,
      cl_command_queue command_queue,
      EnqueueNativeKernelFunction user_func,
      Object args,
      long cb_args,
      int num_mem_objects,
      cl_mem[] mem_list,
      Pointer[] args_mem_loc,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    if (user_func == null || (mem_list == null) != (num_mem_objects == 0)) {
      return CL_INVALID_VALUE;
    }
    long objects = call.list(num_mem_objects, mem_list, Kind.MEMORY);
    long waits = call.waits(num_events_in_wait_list, event_wait_list);
    // The driver's block of arguments: the token, and then a place for each memory object.
    long block = call.allocateWords(1 + num_mem_objects);
    long places = objects == 0 ? 0 : call.allocateWords(num_mem_objects);
    for (int i = 0; i < num_mem_objects; i++) {
      call.putWord(block, 1 + i, call.getWord(objects, i));
      call.putWord(places, i, block + (1L + i) * Long.BYTES);
    }
    call.putWord(block, 0, call.function(() -> user_func.function(args)));
    return OpenCL.clEnqueueNativeKernel(
        queue,
        Callbacks.NATIVE_KERNEL,
        block,
        (1L + num_mem_objects) * Long.BYTES,
        num_mem_objects,
        objects,
        places,
        num_events_in_wait_list,
        waits,
        call.eventOut(event));
  }
}
