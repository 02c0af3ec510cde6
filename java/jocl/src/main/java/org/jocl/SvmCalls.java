package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Callbacks.Mode;
import cleat.internal.opencl.OpenCL;
import java.util.Arrays;

/** Shared virtual memory. */
final class SvmCalls {
  private SvmCalls() {}

  static Pointer clSVMAlloc(Call call, cl_context context, long flags, long size, int alignment) {
    Resource owner = call.use(context, Kind.CONTEXT);
    Loans.collect();
    long address = OpenCL.clSVMAlloc(owner.address, flags, size, alignment);
    if (address == 0) {
      throw Failure.because(CL_JOCL_INTERNAL_ERROR, "Could not allocate SVM pointer");
    }
    Resource memory = Resource.created(Kind.SVM, address);
    memory.atEnd(() -> OpenCL.clSVMFree(owner.address, address));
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
    long token = Callbacks.register(Mode.AWAITED, (a, b, c) -> Notices.run(free));
    return Notices.cancelUnlessTaken(
        token,
        OpenCL.clEnqueueSVMFree(
            queue,
            pointers.length,
            addresses,
            Callbacks.SVM_FREE,
            token,
            num_events_in_wait_list,
            waits,
            call.eventOut(event)));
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
    return to.finish(
        OpenCL.clEnqueueSVMMemcpy(
            queue,
            call.blocking(blocking_copy),
            to.address(Box.of(size)),
            from.address(Box.of(size)),
            size,
            num_events_in_wait_list,
            call.waits(num_events_in_wait_list, event_wait_list),
            call.eventOut(event)));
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
    long address = shared(call, svm_ptr, size, CL_INVALID_VALUE);
    HostMemory.requireWritable(svm_ptr, CL_INVALID_VALUE);
    return OpenCL.clEnqueueSVMMemFill(
        queue,
        address,
        HostMemory.input(call, pattern, pattern_size, CL_INVALID_VALUE),
        pattern_size,
        size,
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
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
    return OpenCL.clEnqueueSVMMap(
        call.queue(command_queue),
        call.blocking(blocking_map),
        flags,
        shared(call, svm_ptr, size, CL_INVALID_VALUE),
        size,
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueSVMUnmap(
      Call call,
      cl_command_queue command_queue,
      Pointer svm_ptr,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueSVMUnmap(
        call.queue(command_queue),
        shared(call, svm_ptr, 0, CL_INVALID_VALUE),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  /** The address of bytes that a device is to use in place. */
  static long shared(Call call, Pointer pointer, long bytes, int status) {
    if (HostMemory.require(pointer, bytes, status).isOnHeap()) {
      throw Failure.because(status, "a device cannot share the heap; use clSVMAlloc");
    }
    return call.lend(pointer);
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
