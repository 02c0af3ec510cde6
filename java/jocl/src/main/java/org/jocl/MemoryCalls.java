package org.jocl;

import static org.jocl.CL.*;
import static org.jocl.Failure.unsigned;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Callbacks.Mode;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Shortcuts;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;

/** Making and describing buffers and pipes, and what all memory objects share. */
final class MemoryCalls {
  /** What holds the storage of objects whose driver never says that it has deleted them. */
  private static final Queue<Runnable> KEPT_FOR_GOOD = new ConcurrentLinkedQueue<>();

  private MemoryCalls() {}

  static cl_mem clCreateBuffer(
      Call call, cl_context context, long flags, long size, Pointer host_ptr) {
    long owner = call.context(context);
    if (size <= 0) {
      throw Failure.of(CL_INVALID_BUFFER_SIZE);
    }
    return create(
        call,
        owner,
        flags,
        host_ptr,
        () -> size,
        host -> OpenCL.clCreateBuffer(owner, flags, size, host, call.statusOut()));
  }

  static cl_mem clCreateSubBuffer(
      Call call,
      cl_mem buffer,
      long flags,
      int buffer_create_type,
      cl_buffer_region buffer_create_info) {
    cl_buffer_region region = buffer_create_info;
    return clCreateSubBuffer(
        call,
        buffer,
        flags,
        buffer_create_type,
        region == null ? null : Pointer.to(new long[] {region.origin, region.size}));
  }

  static cl_mem clCreateSubBuffer(
      Call call, cl_mem buffer, long flags, int buffer_create_type, Pointer buffer_create_info) {
    Resource parent = call.use(buffer, Kind.MEMORY);
    long region = HostMemory.input(call, buffer_create_info, 2L * Sizeof.size_t, CL_INVALID_VALUE);
    unsigned(unsigned(call.getWord(region, 0)) + unsigned(call.getWord(region, 1)));
    cl_mem part =
        created(
            call,
            OpenCL.clCreateSubBuffer(
                parent.address, flags, buffer_create_type, region, call.statusOut()));
    part.resource.mirror = parent.mirror;
    return part;
  }

  static cl_mem clCreatePipe(
      Call call,
      cl_context context,
      long flags,
      int pipe_packet_size,
      int pipe_max_packets,
      cl_pipe_properties properties) {
    // OpenCL 2.0 wants null for a list with nothing in it.
    long words =
        properties == null || properties.words().length == 1 ? 0 : call.properties(properties);
    return created(
        call,
        OpenCL.clCreatePipe(
            call.context(context),
            flags,
            pipe_packet_size,
            pipe_max_packets,
            words,
            call.statusOut()));
  }

  static int clGetMemObjectInfo(
      Call call,
      cl_mem memobj,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.MEMORY,
        call.use(memobj, Kind.MEMORY),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clGetPipeInfo(
      Call call,
      cl_mem pipe,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.PIPE,
        call.use(pipe, Kind.MEMORY),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clSetMemObjectDestructorCallback(
      Call call, cl_mem memobj, MemObjectDestructorCallbackFunction pfn_notify, Object user_data) {
    Resource memory = call.use(memobj, Kind.MEMORY);
    if (pfn_notify == null) {
      return CL_INVALID_VALUE;
    }
    cl_mem kept = new cl_mem();
    kept.bind(memory);
    memory.hasDestructor = true;
    return whenDeleted(memory.address, () -> pfn_notify.function(kept, user_data));
  }

  /** Returns the driver's status. */
  private static int whenDeleted(long memory, Runnable action) {
    long token = Notices.register(Mode.ONCE, (a, b, c) -> action.run());
    int status = OpenCL.clSetMemObjectDestructorCallback(memory, Callbacks.OBJECT, token);
    if (status != CL_SUCCESS) {
      Callbacks.cancel(token);
    }
    return status;
  }

  static int clEnqueueMigrateMemObjects(
      Call call,
      cl_command_queue command_queue,
      int num_mem_objects,
      cl_mem[] mem_objects,
      long flags,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueMigrateMemObjects(
        call.queue(command_queue),
        num_mem_objects,
        call.list(num_mem_objects, mem_objects, Kind.MEMORY),
        flags,
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static cl_mem created(Call call, long address) {
    return call.created(new cl_mem(), Kind.MEMORY, address);
  }

  /**
   * Makes a buffer or an image. {@code hostBytes} is how much of the host's memory it takes; {@code
   * driver} takes the address of that, and returns the object.
   */
  static cl_mem create(
      Call call,
      long context,
      long flags,
      Pointer host,
      LongSupplier hostBytes,
      LongUnaryOperator driver) {
    if (Pointer.isNull(host)) {
      return created(call, driver.applyAsLong(0));
    }
    if ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0) {
      throw Failure.of(CL_INVALID_HOST_PTR);
    }
    long bytes = hostBytes.getAsLong();
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) {
      return created(
          call, driver.applyAsLong(HostMemory.input(call, host, bytes, CL_INVALID_HOST_PTR)));
    }
    HostMemory.require(host, bytes, CL_INVALID_HOST_PTR);
    if (host.isOnHeap()) {
      return createOnArray(call, context, host, bytes, driver);
    }
    if ((flags & CL_MEM_READ_ONLY) == 0) {
      HostMemory.requireWritable(host, CL_INVALID_HOST_PTR);
    }
    cl_mem memory = created(call, driver.applyAsLong(call.lend(host)));
    Loans.borrow(host);
    keepUntilDeleted(memory, () -> Loans.giveBack(host));
    return memory;
  }

  private static cl_mem createOnArray(
      Call call, long context, Pointer host, long bytes, LongUnaryOperator driver) {
    if (host.array == null) {
      throw Failure.because(CL_INVALID_HOST_PTR, "handles cannot be a memory object's storage");
    }
    boolean sharesMemory = Queries.sharesMemory(Queries.firstDevice(context));
    HeapMirror mirror = new HeapMirror(host.array, host.byteOffset, bytes, sharesMemory);
    long address = driver.applyAsLong(mirror.twin);
    if (address == 0 || call.status() != CL_SUCCESS) {
      mirror.free();
    }
    cl_mem memory = created(call, address);
    memory.resource.mirror = mirror;
    keepUntilDeleted(memory, mirror::free);
    return memory;
  }

  /** For a new object, which no command uses yet. OpenCL 1.0 has no callback for the deletion. */
  private static void keepUntilDeleted(cl_mem memory, Runnable free) {
    int status = whenDeleted(memory.nativePointer, free);
    if (Retries.isShortage(status)) {
      memory.resource.release();
      free.run();
      throw Failure.of(status);
    }
    if (status != CL_SUCCESS) {
      KEPT_FOR_GOOD.add(free);
    }
  }
}
