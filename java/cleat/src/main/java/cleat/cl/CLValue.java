package cleat.cl;

import java.nio.ByteBuffer;

/** A vector or a struct, for a kernel to take by value, or for a fill to repeat. */
public interface CLValue {
  /** The name of its type in OpenCL C. */
  String typeName();

  /** Its {@code sizeof} in OpenCL C. */
  int byteSize();

  /** Stores it in a zeroed buffer of that size, at position 0 and in native byte order. */
  void writeTo(ByteBuffer to);
}
