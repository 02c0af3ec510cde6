package cleat.cl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** The bytes of what is passed by value. */
final class Values {
  /** Far above what any device allows for all of a kernel's arguments. */
  private static final int MAX_BYTES = 1 << 20;

  private Values() {}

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
