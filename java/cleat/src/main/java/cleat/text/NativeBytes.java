package cleat.text;

import cleat.internal.NativeLibrary;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import java.util.Objects;
import java.util.function.LongBinaryOperator;

/** Arrays to and from the functions of the C library that take an address and a size. */
final class NativeBytes {
  static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

  private NativeBytes() {}

  /** The handle that {@code load} makes of a copy of the bytes. */
  static long loaded(byte[] saved, LongBinaryOperator load) {
    Objects.requireNonNull(saved, "the saved bytes are null");
    NativeLibrary.require();
    try (Scratch scratch = Scratch.open()) {
      return load.applyAsLong(scratch.bytes(saved), saved.length);
    }
  }

  /**
   * What {@code write} leaves at an address with a capacity. It returns the size, and given two
   * zeros does no more.
   */
  static byte[] saved(String what, LongBinaryOperator write) {
    long bytes = write.applyAsLong(0, 0);
    if (bytes > MAX_ARRAY_BYTES) {
      throw new IllegalStateException(what + ", of " + bytes + " bytes, fits no array");
    }
    return written(bytes, write);
  }

  /** As {@link #saved}, where the size is only known to be at most {@code capacity}. */
  static byte[] written(long capacity, LongBinaryOperator write) {
    long to = Memory.allocate(capacity);
    try {
      byte[] result = new byte[Math.toIntExact(write.applyAsLong(to, capacity))];
      Memory.copyToArray(to, result, 0, result.length);
      return result;
    } finally {
      Memory.free(to);
    }
  }
}
