package cleat.internal.opencl;

import cleat.internal.CStrings;
import cleat.internal.NativeLibrary;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Native memory by address. Ranges of Java arrays are checked; addresses cannot be. */
public final class Memory {
  static {
    NativeLibrary.isAvailable();
  }

  private Memory() {}

  /** Uninitialised memory, aligned for any OpenCL type. */
  public static long allocate(long bytes) {
    long address = bytes < 0 ? 0 : tryAllocate(bytes);
    if (address == 0) {
      throw new OutOfMemoryError("cannot allocate " + bytes + " bytes of native memory");
    }
    return address;
  }

  public static native void free(long address);

  /** The ranges may overlap. */
  public static native void copy(long from, long to, long bytes);

  public static native void clear(long address, long bytes);

  public static native int getInt(long address);

  public static native void putInt(long address, int value);

  public static native long getLong(long address);

  public static native void putLong(long address, long value);

  /** The UTF-8 up to the first NUL. */
  public static String text(long address) {
    return CStrings.decode(textBytes(address), 0);
  }

  /** Where element 0 of a direct buffer lies, whatever its position; 0 for a heap buffer. */
  public static native long address(Buffer buffer);

  /** A view in native byte order. It does not own the memory. */
  public static ByteBuffer view(long address, int bytes) {
    return wrap(address, bytes).order(ByteOrder.nativeOrder());
  }

  /** Copies from any byte offset of a primitive array, which is never pinned. */
  public static void copyFromArray(Object array, long offset, long to, long bytes) {
    Objects.checkFromIndexSize(offset, bytes, arrayBytes(array));
    copyArray(array, type(array), offset, to, bytes, false);
  }

  /** Copies to any byte offset of a primitive array, which is never pinned. */
  public static void copyToArray(long from, Object array, long offset, long bytes) {
    Objects.checkFromIndexSize(offset, bytes, arrayBytes(array));
    copyArray(array, type(array), offset, from, bytes, true);
  }

  public static long arrayBytes(Object array) {
    return (long) Array.getLength(array) * elementBytes(array);
  }

  /** The size of an element of a primitive array. */
  public static int elementBytes(Object array) {
    // cleat_type counts up through two integer types of each size, and then float and double.
    int type = type(array);
    return type < 8 ? 1 << (type / 2) : 4 << (type - 8);
  }

  /** C's cleat_type for the elements of a primitive array. */
  public static int type(Object array) {
    // #each
    if (array instanceof $type$[]) {
      return $CODE$;
    }
    // #end
    throw new IllegalArgumentException(
        "expected an array of numbers, and got " + array.getClass().getSimpleName());
  }

  private static native long tryAllocate(long bytes);

  private static native byte[] textBytes(long address);

  private static native ByteBuffer wrap(long address, int bytes);

  private static native void copyArray(
      Object array, int type, long offset, long address, long bytes, boolean toArray);
}
