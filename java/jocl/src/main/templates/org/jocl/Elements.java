package org.jocl;

import java.nio.*;
import org.jspecify.annotations.NullMarked;

/** What depends on the element type of an array or a buffer. */
@NullMarked
final class Elements {
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private Elements() {}

  static int bytesOf(Buffer buffer) {
    // #each
    if (buffer instanceof $Type$Buffer) {
      return $Box$.BYTES;
    }
    // #end
    throw new IllegalArgumentException("unknown kind of buffer: " + buffer);
  }

  static Buffer wrap(Object array) {
    // #each
    if (array instanceof $type$[] values) {
      return $Type$Buffer.wrap(values);
    }
    // #end
    throw new IllegalArgumentException("not an array of numbers: " + array);
  }

  /** The bytes at an offset, 1 to 8 of them and all within the array, as one number. */
  static long bits(Object array, long offset, int bytes) {
    // #each int float long double short byte char
    if (array instanceof $type$[] values) {
      if (bytes == $Box$.BYTES && offset % $Box$.BYTES == 0) {
        return bitsOf(values[(int) (offset / $Box$.BYTES)]);
      }
      return gather(values, offset, bytes);
    }
    // #end
    throw new IllegalArgumentException("not an array of numbers: " + array);
  }

  // #each
  private static long gather($type$[] values, long offset, int bytes) {
    long bits = 0;
    for (int i = 0; i < bytes; i++) {
      long element = bitsOf(values[(int) ((offset + i) / $Box$.BYTES)]);
      long octet = (element >>> shift((int) ((offset + i) % $Box$.BYTES), $Box$.BYTES)) & 0xFF;
      bits |= octet << shift(i, bytes);
    }
    return bits;
  }

  private static long bitsOf($type$ value) {
    // #if float
    return Float.floatToRawIntBits(value);
    // #else
    // #if double
    return Double.doubleToRawLongBits(value);
    // #else
    return value;
    // #end
    // #end
  }

  // #end

  /** Where byte {@code index} in memory lies within a number of {@code bytes}. */
  private static int shift(int index, int bytes) {
    return Byte.SIZE * (LITTLE_ENDIAN ? index : bytes - 1 - index);
  }
}
