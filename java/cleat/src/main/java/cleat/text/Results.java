package cleat.text;

import cleat.internal.opencl.Memory;
import java.util.function.LongBinaryOperator;

/** Bytes that the C library has written, as arrays. */
final class Results {
  static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

  private Results() {}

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
