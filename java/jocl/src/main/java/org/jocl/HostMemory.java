package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Checks and copies what a {@link Pointer} points to. */
@NullMarked
final class HostMemory {
  private HostMemory() {}

  /** Fails with {@code status} unless the pointer has that many bytes before it. */
  static Pointer require(@Nullable Pointer pointer, long bytes, int status) {
    if (pointer == null || Pointer.isNull(pointer)) {
      throw Failure.of(status);
    }
    long offset = pointer.byteOffset;
    if (bytes < 0 || offset < 0 || bytes > pointer.capacityBytes - offset) {
      throw Failure.because(
          status,
          "the call needs "
              + bytes
              + " bytes at offset "
              + offset
              + " of host memory that has "
              + pointer.capacityBytes);
    }
    return pointer;
  }

  static void requireWritable(Pointer pointer, int status) {
    if (pointer.buffer != null && pointer.buffer.isReadOnly()) {
      throw Failure.because(status, "the host buffer is read-only");
    }
  }

  /** The address of bytes that the driver reads before it returns. */
  static long input(Call call, @Nullable Pointer pointer, long bytes, int status) {
    Pointer source = require(pointer, bytes, status);
    if (!source.isOnHeap()) {
      return call.lend(source);
    }
    long copy = call.stage(bytes);
    load(call, source, 0, copy, bytes);
    return copy;
  }

  /** The address of a copy of some bytes, with zeros after them. */
  static long padded(Call call, Pointer pointer, long bytes, long paddedBytes) {
    long copy = call.scratch().allocate(paddedBytes);
    Memory.clear(copy, paddedBytes);
    Memory.copy(input(call, pointer, bytes, CL_INVALID_VALUE), copy, bytes);
    return copy;
  }

  /** Copies from a checked range of the heap. */
  static void load(Call call, Pointer from, long offset, long to, long bytes) {
    long start = from.byteOffset + offset;
    if (from.array != null) {
      Memory.copyFromArray(from.array, start, to, bytes);
    } else if (from.pointers != null) {
      long[] words = new long[from.pointers.length];
      for (int i = (int) (start / Long.BYTES); (long) i * Long.BYTES < start + bytes; i++) {
        words[i] = wordOf(call, from.pointers[i]);
      }
      Memory.copyFromArray(words, start, to, bytes);
    }
  }

  private static long wordOf(Call call, @Nullable NativePointerObject element) {
    if (!(element instanceof Pointer pointer)) {
      return element == null ? 0 : element.nativePointer;
    }
    if (pointer.isOnHeap()) {
      throw Failure.because(CL_INVALID_VALUE, "a heap array has no address for a device to keep");
    }
    return call.lend(pointer);
  }

  /** Copies to a checked range of an array, a buffer or shared virtual memory. */
  static void store(Call call, long from, Pointer to, long offset, long bytes) {
    long start = to.byteOffset + offset;
    Scratch scratch = call.scratch();
    // Most queries ask for one number, which is cheaper to move than to pass to C.
    if (start == 0 && bytes == Integer.BYTES && to.array instanceof int[] values) {
      values[0] = scratch.getInt(from);
    } else if (start == 0 && bytes == Long.BYTES && to.array instanceof long[] values) {
      values[0] = scratch.getLong(from);
    } else if (to.array != null) {
      Memory.copyToArray(from, to.array, start, bytes);
    } else {
      Memory.copy(from, call.lend(to) + offset, bytes);
    }
  }
}
