package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Shared virtual memory. */
final class SvmCalls {
  private record Allocation(long context, long start, long bytes) {}

  private interface Command {
    int enqueue(int waitCount, long waits, long eventOut);
  }

  private static final int DECOY_BYTES = 1024;

  /** By their start, since a pointer to a ByteBuffer of one has nothing but an address. */
  private static final NavigableMap<Long, Allocation> LIVE = new ConcurrentSkipListMap<>();

  private SvmCalls() {}

  static Pointer clSVMAlloc(Call call, cl_context context, long flags, long size, int alignment) {
    Resource owner = call.use(context, Kind.CONTEXT);
    Loans.collect();
    long address = OpenCL.clSVMAlloc(owner.address, flags, size, alignment);
    if (address == 0) {
      throw Failure.because(CL_JOCL_INTERNAL_ERROR, "Could not allocate SVM pointer");
    }
    Resource memory = Resource.created(Kind.SVM, address);
    LIVE.put(address, new Allocation(owner.address, address, size));
    memory.atEnd(
        () -> {
          LIVE.remove(address);
          OpenCL.clSVMFree(owner.address, address);
        });
    owner.acquire();
    memory.hold(owner);
    Pointer pointer = new Pointer();
    pointer.bind(memory);
    pointer.capacityBytes = size;
    return pointer;
  }

  static void clSVMFree(Call call, cl_context context, Pointer svm_pointer) {
    if (!Pointer.isNull(svm_pointer)) {
      call.context(context);
      Loans.collect();
      allocation(svm_pointer).release();
    }
  }

  static int clEnqueueSVMFree(
      Call call,
      cl_command_queue command_queue,
      int num_svm_pointers,
      Pointer[] svm_pointers,
      SVMFreeFunction pfn_free_func,
      Object user_data,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    if (svm_pointers == null || num_svm_pointers < 0 || num_svm_pointers > svm_pointers.length) {
      return CL_INVALID_VALUE;
    }
    Pointer[] pointers = Arrays.copyOf(svm_pointers, num_svm_pointers);
    long addresses = call.allocateWords(pointers.length);
    for (int i = 0; i < pointers.length; i++) {
      call.putWord(addresses, i, addressToFree(pointers[i], pfn_free_func == null));
    }
    long waits = call.waits(num_events_in_wait_list, event_wait_list);
    // The driver never frees by itself, so that freeing twice can be caught.
    Runnable free =
        pfn_free_func == null
            ? () -> freeAll(pointers)
            : () -> pfn_free_func.function(command_queue, pointers.length, pointers, user_data);
    return OpenCL.clEnqueueSVMFree(
        queue,
        pointers.length,
        addresses,
        Callbacks.SVM_FREE,
        call.function(free),
        num_events_in_wait_list,
        waits,
        call.eventOut(event));
  }

  static int clEnqueueSVMMemcpy(
      Call call,
      cl_command_queue command_queue,
      boolean blocking_copy,
      Pointer dst_ptr,
      Pointer src_ptr,
      long size,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    if (dst_ptr == null || src_ptr == null) {
      return CL_INVALID_VALUE;
    }
    Transfer to = new Transfer(call, dst_ptr, true, blocking_copy);
    Transfer from = new Transfer(call, src_ptr, false, blocking_copy);
    int blocking = call.blocking(blocking_copy);
    long target = to.address(Box.of(size));
    long source = from.address(Box.of(size));
    Command copy =
        (count, waits, out) ->
            OpenCL.clEnqueueSVMMemcpy(queue, blocking, target, source, size, count, waits, out);
    return to.finish(enqueue(call, queue, copy, num_events_in_wait_list, event_wait_list, event));
  }

  static int clEnqueueSVMMemFill(
      Call call,
      cl_command_queue command_queue,
      Pointer svm_ptr,
      Pointer pattern,
      long pattern_size,
      long size,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    long address = allocated(call, queue, svm_ptr, size);
    HostMemory.requireWritable(svm_ptr, CL_INVALID_VALUE);
    if (!isAllocated(queue, address, size) && Queries.isOfPocl(queue)) {
      throw Failure.because(CL_INVALID_VALUE, "PoCL fills only memory that is from clSVMAlloc");
    }
    long copy = pattern(call, pattern, pattern_size);
    Command fill =
        (count, waits, out) ->
            OpenCL.clEnqueueSVMMemFill(queue, address, copy, pattern_size, size, count, waits, out);
    return enqueue(call, queue, fill, num_events_in_wait_list, event_wait_list, event);
  }

  static int clEnqueueSVMMap(
      Call call,
      cl_command_queue command_queue,
      boolean blocking_map,
      long flags,
      Pointer svm_ptr,
      long size,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    int blocking = call.blocking(blocking_map);
    long address = allocated(call, queue, svm_ptr, size);
    Command map =
        (count, waits, out) ->
            OpenCL.clEnqueueSVMMap(queue, blocking, flags, address, size, count, waits, out);
    return enqueue(call, queue, map, num_events_in_wait_list, event_wait_list, event);
  }

  static int clEnqueueSVMUnmap(
      Call call,
      cl_command_queue command_queue,
      Pointer svm_ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    long queue = call.queue(command_queue);
    long address = allocated(call, queue, svm_ptr, 0);
    Command unmap =
        (count, waits, out) -> OpenCL.clEnqueueSVMUnmap(queue, address, count, waits, out);
    return enqueue(call, queue, unmap, num_events_in_wait_list, event_wait_list, event);
  }

  /**
   * PoCL 7 writes to the event of these commands even if it has made none: when it refuses one, or
   * finds nothing to unmap. So a decoy lies where the event will be.
   */
  private static int enqueue(
      Call call, long queue, Command command, int count, cl_event[] wait_list, cl_event event) {
    long waits = call.waits(count, wait_list);
    long out = call.eventOut(event);
    if (out == 0) {
      return command.enqueue(count, waits, 0);
    }
    long decoy = call.scratch().allocate(DECOY_BYTES);
    call.putWord(out, 0, decoy);
    int status = command.enqueue(count, waits, out);
    if (call.getWord(out, 0) != decoy) {
      return status;
    }
    call.putWord(out, 0, 0);
    return status == CL_SUCCESS
        ? OpenCL.clEnqueueMarkerWithWaitList(queue, count, waits, out)
        : status;
  }

  /** The address of bytes that a device is to use in place. */
  static long shared(Call call, Pointer pointer, long bytes, int status) {
    if (HostMemory.require(pointer, bytes, status).isOnHeap()) {
      throw Failure.because(status, "a device cannot share the heap; use clSVMAlloc");
    }
    return call.lend(pointer);
  }

  /** As {@link #shared}, for the commands in which NVIDIA's driver takes an allocation on trust. */
  private static long allocated(Call call, long queue, Pointer pointer, long bytes) {
    long address = shared(call, pointer, bytes, CL_INVALID_VALUE);
    if (isAllocated(queue, address, bytes)) {
      return address;
    }
    long device = Queries.word(Shortcuts.QUEUE, queue, CL_QUEUE_DEVICE);
    long abilities = Queries.word(Shortcuts.DEVICE, device, CL_DEVICE_SVM_CAPABILITIES);
    if ((abilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0) {
      throw Failure.because(CL_INVALID_VALUE, "the memory is not from clSVMAlloc on this context");
    }
    return address;
  }

  private static boolean isAllocated(long queue, long address, long bytes) {
    Map.Entry<Long, Allocation> below = LIVE.floorEntry(address);
    if (below == null) {
      return false;
    }
    Allocation found = below.getValue();
    return Math.max(bytes, 1) <= found.bytes() - (address - found.start())
        && found.context() == Queries.word(Shortcuts.QUEUE, queue, CL_QUEUE_CONTEXT);
  }

  /** A copy, since NVIDIA's driver refuses a pattern that lies in shared memory. */
  private static long pattern(Call call, Pointer pattern, long bytes) {
    return HostMemory.padded(
        call, HostMemory.require(pattern, bytes, CL_INVALID_VALUE), bytes, bytes);
  }

  private static Resource allocation(Pointer pointer) {
    if (pointer.resource == null || pointer.resource.kind != Kind.SVM || pointer.byteOffset != 0) {
      throw Failure.because(CL_INVALID_VALUE, "the pointer is not one that clSVMAlloc returned");
    }
    return pointer.resource;
  }

  /** A program's own function may free whatever it likes. */
  private static long addressToFree(Pointer pointer, boolean checked) {
    if (Pointer.isNull(pointer)) {
      return 0;
    }
    if (checked && !allocation(pointer).isAlive()) {
      throw pointer.resource.released(CL_INVALID_VALUE);
    }
    return pointer.address();
  }

  private static void freeAll(Pointer[] pointers) {
    for (Pointer pointer : pointers) {
      try {
        if (!Pointer.isNull(pointer)) {
          pointer.resource.release();
        }
      } catch (Failure freedMeanwhile) {
        // It is gone, as the command asked, and there is no caller left to tell.
      }
    }
  }
}
