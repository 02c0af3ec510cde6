package cleat.mem;

import cleat.cl.CLContext;

/**
 * An off-heap array of {@code boolean}, a byte each. A kernel takes it as {@code uchar}: true is
 * stored as 1, and any byte but 0 reads as true.
 */
public final class BooleanArray extends OffHeapArray {
  private final ByteArray bytes;

  private BooleanArray(ByteArray bytes) {
    super(bytes.span, 1);
    this.bytes = bytes;
  }

  /** A new array of {@code false}. */
  public static BooleanArray allocate(long length) {
    return new BooleanArray(ByteArray.allocate(length));
  }

  /** A new array in pinned memory, as {@link ByteArray#allocate(CLContext, long)} makes one. */
  public static BooleanArray allocate(CLContext context, long length) {
    return new BooleanArray(ByteArray.allocate(context, length));
  }

  /** A new array with a copy of the values. */
  public static BooleanArray copyOf(boolean[] values) {
    BooleanArray array = allocate(values.length);
    for (int i = 0; i < values.length; i++) {
      array.set(i, values[i]);
    }
    return array;
  }

  /** An array on the same memory and with the same lifetime, such as a mapped file. */
  public static BooleanArray wrap(ByteArray bytes) {
    return new BooleanArray(bytes);
  }

  /** The same memory, for copies and the bulk operations. */
  public ByteArray asBytes() {
    return bytes;
  }

  /** The element at an index. */
  public boolean get(int index) {
    return bytes.get(index) != 0;
  }

  /** The element at an index. */
  public boolean get(long index) {
    return bytes.get(index) != 0;
  }

  /** Replaces the element at an index. */
  public void set(int index, boolean value) {
    bytes.set(index, byteOf(value));
  }

  /** Replaces the element at an index. */
  public void set(long index, boolean value) {
    bytes.set(index, byteOf(value));
  }

  /** {@code this[i] = value}. */
  public void fill(boolean value) {
    bytes.fill(byteOf(value));
  }

  /** A copy on the heap. */
  public boolean[] toArray() {
    boolean[] values = new boolean[heapLength()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(i);
    }
    return values;
  }

  @Override
  public BooleanArray slice(long from, long to) {
    return new BooleanArray(bytes.slice(from, to));
  }

  @Override
  void dropBuffers() {
    bytes.dropBuffers();
  }

  private static byte byteOf(boolean value) {
    return (byte) (value ? 1 : 0);
  }
}
