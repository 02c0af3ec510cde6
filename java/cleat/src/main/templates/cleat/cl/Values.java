package cleat.cl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** The bytes of what is passed by value. */
final class Values {
  /** Far above what any device allows for all of a kernel's arguments. */
  private static final int MAX_BYTES = 1 << 20;

  /** A {@link CLValue} whose methods have been called, so that none runs under a kernel's lock. */
  static final class Settled {
    final String className;
    final String typeName;
    final byte[] bytes;

    private Settled(CLValue value) {
      className = value.getClass().getSimpleName();
      typeName = value.typeName();
      bytes = bytesOf(value);
    }
  }

  private Values() {}

  static Object settled(Object value) {
    // To rule out a class is much cheaper than to rule out an interface.
    return !(value instanceof CLResource)
            && !(value instanceof Number)
            && value instanceof CLValue composite
        ? new Settled(composite)
        : value;
  }

  static Object[] allSettled(Object[] values) {
    Object[] all = Objects.requireNonNull(values, "the kernel's arguments are null");
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      Object settled = settled(value);
      if (settled != value) {
        all = all == values ? Arrays.copyOf(values, values.length, Object[].class) : all;
        all[i] = settled;
      }
    }
    return all;
  }

  /** OpenCL's name for a primitive type. */
  static String typeName(Class<?> primitive) {
    return primitive == byte.class ? "char" : primitive.getName();
  }

  // #each
  static void put(ByteBuffer to, $type$... lanes) {
    // #if byte
    to.put(lanes);
    // #else
    to.as$Type$Buffer().put(lanes);
    // #end
  }

  // #end

  /** Of a boxed number or a {@link CLValue}. */
  @SuppressWarnings("ByteBufferBackingArray") // Each is the whole of a new array.
  static byte[] bytesOf(Object value) {
    Objects.requireNonNull(value, "the value is null");
    if (value instanceof CLValue composite) {
      ByteBuffer bytes = allocate(composite.byteSize());
      composite.writeTo(bytes);
      return bytes.array();
    }
    // #each
    if (value instanceof $Box$ number) {
      ByteBuffer bytes = allocate($Box$.BYTES);
      put(bytes, new $type$[] {number});
      return bytes.array();
    }
    // #end
    throw new IllegalArgumentException(
        "expected a number or a CLValue, and got " + value.getClass().getSimpleName());
  }

  private static ByteBuffer allocate(int bytes) {
    if (bytes < 1 || bytes > MAX_BYTES) {
      throw new IllegalArgumentException("a value cannot have " + bytes + " bytes");
    }
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }
}
