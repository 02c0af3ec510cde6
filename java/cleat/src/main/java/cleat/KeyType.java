package cleat;

/** What the numbers in a device's buffer are. */
public enum KeyType {
  // In the order of C's cleat_type.
  /** {@code byte}. */
  I8(1),
  /** OpenCL's {@code uchar}. */
  U8(1),
  /** {@code short}. */
  I16(2),
  /** Java's {@code char}; OpenCL's {@code ushort}. */
  U16(2),
  /** {@code int}. */
  I32(4),
  /** OpenCL's {@code uint}. */
  U32(4),
  /** {@code long}. */
  I64(8),
  /** OpenCL's {@code ulong}. */
  U64(8),
  /** {@code float}. */
  F32(4),
  /** {@code double}. */
  F64(8);

  private final int bytes;

  KeyType(int bytes) {
    this.bytes = bytes;
  }

  /** The size of one key. */
  public int byteSize() {
    return bytes;
  }

  /** C's cleat_type. */
  @SuppressWarnings("EnumOrdinal")
  int code() {
    return ordinal();
  }
}
