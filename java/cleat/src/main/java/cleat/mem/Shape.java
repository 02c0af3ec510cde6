package cleat.mem;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** How a Java type lies in memory under OpenCL's rules. Sizes and positions count bytes. */
sealed interface Shape permits Shape.Scalar, Shape.FixedArray, RecordShape {
  int bytes();

  int alignment();

  Class<?> javaType();

  /** As in a struct: {@code int tags[4]}. */
  String declare(String name);

  Object read(ByteBuffer memory, int at);

  /** {@code value} is of {@link #javaType}, and {@code name} is for errors. */
  void write(ByteBuffer memory, int at, Object value, String name);

  /** A value's bytes, with zeros for padding. Stored from here, a bad value changes nothing. */
  default byte[] encode(@Nullable Object value, String name) {
    ByteBuffer bytes = ByteBuffer.allocate(bytes()).order(ByteOrder.nativeOrder());
    write(bytes, 0, present(value, name), name);
    return bytes.array();
  }

  static Object present(@Nullable Object value, String name) {
    if (value == null) {
      throw new NullPointerException(name + " is null, which a struct cannot hold");
    }
    return value;
  }

  /** A primitive. OpenCL's bool has no fixed size, so a boolean is a uchar. */
  enum Scalar implements Shape {
    BOOLEAN(boolean.class, "uchar", 1),
    BYTE(byte.class, "char", 1),
    SHORT(short.class, "short", 2),
    CHAR(char.class, "ushort", 2),
    INT(int.class, "int", 4),
    LONG(long.class, "long", 8),
    FLOAT(float.class, "float", 4),
    DOUBLE(double.class, "double", 8);

    private final Class<?> javaType;
    private final String typeName;
    private final int bytes;

    Scalar(Class<?> javaType, String typeName, int bytes) {
      this.javaType = javaType;
      this.typeName = typeName;
      this.bytes = bytes;
    }

    @Override
    public int bytes() {
      return bytes;
    }

    @Override
    public int alignment() {
      return bytes;
    }

    @Override
    public Class<?> javaType() {
      return javaType;
    }

    @Override
    public String declare(String name) {
      return typeName + " " + name;
    }

    @Override
    public Object read(ByteBuffer memory, int at) {
      return switch (this) {
        case BOOLEAN -> Boolean.valueOf(memory.get(at) != 0);
        case BYTE -> Byte.valueOf(memory.get(at));
        case SHORT -> Short.valueOf(memory.getShort(at));
        case CHAR -> Character.valueOf(memory.getChar(at));
        case INT -> Integer.valueOf(memory.getInt(at));
        case LONG -> Long.valueOf(memory.getLong(at));
        case FLOAT -> Float.valueOf(memory.getFloat(at));
        case DOUBLE -> Double.valueOf(memory.getDouble(at));
      };
    }

    @Override
    public void write(ByteBuffer memory, int at, Object value, String name) {
      switch (this) {
        case BOOLEAN -> memory.put(at, (byte) ((boolean) value ? 1 : 0));
        case BYTE -> memory.put(at, (byte) value);
        case SHORT -> memory.putShort(at, (short) value);
        case CHAR -> memory.putChar(at, (char) value);
        case INT -> memory.putInt(at, (int) value);
        case LONG -> memory.putLong(at, (long) value);
        case FLOAT -> memory.putFloat(at, (float) value);
        case DOUBLE -> memory.putDouble(at, (double) value);
      }
    }
  }

  record FixedArray(Shape element, int length) implements Shape {
    @Override
    public int bytes() {
      return element.bytes() * length;
    }

    @Override
    public int alignment() {
      return element.alignment();
    }

    @Override
    public Class<?> javaType() {
      return element.javaType().arrayType();
    }

    @Override
    public String declare(String name) {
      return element.declare(name + "[" + length + "]");
    }

    @Override
    public Object read(ByteBuffer memory, int at) {
      Object array = Array.newInstance(element.javaType(), length);
      for (int i = 0; i < length; i++) {
        Array.set(array, i, element.read(memory, at + i * element.bytes()));
      }
      return array;
    }

    @Override
    public void write(ByteBuffer memory, int at, Object value, String name) {
      if (Array.getLength(value) != length) {
        throw new IllegalArgumentException(
            name + " has " + Array.getLength(value) + " elements, and its @Length is " + length);
      }
      for (int i = 0; i < length; i++) {
        element.write(memory, at + i * element.bytes(), present(Array.get(value, i), name), name);
      }
    }
  }
}
