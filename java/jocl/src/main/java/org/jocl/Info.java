package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Shortcuts;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** What all the {@code clGet*Info} functions share. */
@NullMarked
final class Info {
  private static final int CL_QUEUE_DEVICE_DEFAULT = 0x1095;

  /** Returns the size of the answer in bytes, or a negative status. */
  interface Question {
    long ask(long capacity, long value);
  }

  private Info() {}

  /** {@code subject} and {@code detail} are as for {@link Shortcuts#info}. */
  static int get(
      Call call,
      int subject,
      Resource about,
      long detail,
      int param,
      long size,
      @Nullable Pointer value,
      long @Nullable [] sizeRet) {
    Question question =
        (capacity, to) -> Shortcuts.info(subject, about.address, detail, param, capacity, to);
    return get(call, question, about, param, size, value, sizeRet);
  }

  /** A size beyond the pointer's memory does no harm, as long as the answer fits. */
  static int get(
      Call call,
      Question question,
      Resource about,
      int param,
      long size,
      @Nullable Pointer value,
      long @Nullable [] sizeRet) {
    if (value == null || Pointer.isNull(value)) {
      Reports.put(sizeRet, checked(question.ask(size, 0)));
      return CL_SUCCESS;
    }
    HostMemory.requireWritable(value, CL_INVALID_VALUE);
    long capacity = Math.min(Failure.unsigned(size), value.remainingBytes());
    long answer = call.scratch().allocate(capacity);
    long bytes = question.ask(capacity, answer);
    if (bytes == CL_INVALID_VALUE || bytes > capacity) {
      HostMemory.require(value, size, CL_INVALID_VALUE);
    }
    Reports.put(sizeRet, checked(bytes));
    bytes = Math.min(bytes, capacity);
    if (value.pointers != null) {
      int first = firstIndex(value);
      for (int i = 0; i < bytes / Sizeof.POINTER; i++) {
        fill(value.pointers, first + i, call.getWord(answer, i), about, param);
      }
    } else if (bytes > 0) {
      HostMemory.store(call, answer, value, 0, bytes);
    }
    return CL_SUCCESS;
  }

  static long checked(long bytesOrStatus) {
    Failure.check((int) Math.min(bytesOrStatus, CL_SUCCESS));
    return bytesOrStatus;
  }

  /** The element that a pointer to handles points at. */
  static int firstIndex(Pointer handles) {
    if (handles.byteOffset % Sizeof.POINTER != 0) {
      throw Failure.because(CL_INVALID_VALUE, "the pointer points into the middle of a handle");
    }
    return (int) (handles.byteOffset / Sizeof.POINTER);
  }

  /** An object that a query names lives at least as long as the one that was asked. */
  private static void fill(
      @Nullable NativePointerObject[] handles, int index, long word, Resource about, int param) {
    NativePointerObject handle = handles[index];
    if (handle == null && word == 0) {
      return;
    }
    Kind kind = kindOf(param);
    if (handle == null) {
      handle = kind == null || handles instanceof Pointer[] ? new Pointer() : kind.newHandle();
    }
    boolean fits = handles.getClass().getComponentType().isInstance(handle);
    if (fits
        && handle instanceof Pointer pointer
        && !pointer.isOnHeap()
        && pointer.buffer == null) {
      boolean isStorage = param == CL_MEM_HOST_PTR && word != 0;
      pointer.capacityBytes =
          isStorage ? Queries.word(Shortcuts.MEMORY, about.address, CL_MEM_SIZE) : 0;
      pointer.nativePointer = word;
      pointer.byteOffset = 0;
      pointer.resource = isStorage ? about : null;
    } else if (!fits || kind == null || Kind.of(handle) != kind) {
      throw Failure.because(
          CL_INVALID_VALUE, "the answer to this query is not what the pointer points to");
    } else if (word == 0) {
      handle.bind(null);
    } else {
      Resource named = Resource.borrow(kind, word);
      handle.bind(named);
      about.hold(named);
    }
    handles[index] = handle;
  }

  private static @Nullable Kind kindOf(int param) {
    return switch (param) {
      case CL_DEVICE_PLATFORM -> Kind.PLATFORM;
      case CL_DEVICE_PARENT_DEVICE,
          CL_CONTEXT_DEVICES,
          CL_QUEUE_DEVICE,
          CL_PROGRAM_DEVICES,
          CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE,
          CL_CGL_DEVICES_FOR_SUPPORTED_VIRTUAL_SCREENS_APPLE ->
          Kind.DEVICE;
      case CL_QUEUE_CONTEXT,
          CL_MEM_CONTEXT,
          CL_SAMPLER_CONTEXT,
          CL_PROGRAM_CONTEXT,
          CL_KERNEL_CONTEXT,
          CL_EVENT_CONTEXT ->
          Kind.CONTEXT;
      case CL_EVENT_COMMAND_QUEUE, CL_QUEUE_DEVICE_DEFAULT -> Kind.QUEUE;
      case CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER -> Kind.MEMORY;
      case CL_KERNEL_PROGRAM -> Kind.PROGRAM;
      default -> null;
    };
  }
}
