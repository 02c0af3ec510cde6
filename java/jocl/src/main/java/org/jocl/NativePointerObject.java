package org.jocl;

import java.nio.Buffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What C would hold as a pointer: a handle, a {@link Pointer} or a list of properties. */
public class NativePointerObject {
  // Libraries built on JOCL reach these four by name, through reflection or JNI.
  long nativePointer;
  @Nullable Buffer buffer;
  @Nullable NativePointerObject @Nullable [] pointers;
  long byteOffset;

  /** What {@code nativePointer} belongs to. It stays after a release, to refuse later uses. */
  @Nullable Resource resource;

  /** A null pointer. */
  protected NativePointerObject() {}

  /** The handle or address; 0 for memory that Java owns. */
  public long getNativePointer() {
    return nativePointer;
  }

  void bind(@Nullable Resource target) {
    resource = target;
    nativePointer = target == null ? 0 : target.address;
  }

  /** The memory pointed to, if a buffer can show it. */
  @Nullable Buffer contents() {
    return buffer;
  }

  NativePointerObject withByteOffset(long offset) {
    throw new UnsupportedOperationException("only a Pointer has an offset");
  }

  @Override
  public String toString() {
    Buffer contents = contents();
    String target =
        contents != null
            ? "buffer=" + contents
            : pointers != null
                ? "pointers=" + Arrays.toString(pointers)
                : "nativePointer=0x" + Long.toHexString(nativePointer);
    return "NativePointerObject[" + target + ",byteOffset=" + byteOffset + "]";
  }

  @Override
  public int hashCode() {
    int hash = 31 * Long.hashCode(nativePointer) + Long.hashCode(byteOffset);
    return 31 * (31 * hash + Objects.hashCode(contents())) + Arrays.hashCode(pointers);
  }

  /** Handles compare by handle, and pointers to Java's memory by its contents. */
  @Override
  @SuppressWarnings("EqualsGetClass") // A null cl_mem is no null cl_event.
  public boolean equals(Object object) {
    if (object == null || object.getClass() != getClass()) {
      return false;
    }
    NativePointerObject other = (NativePointerObject) object;
    return nativePointer == other.nativePointer
        && byteOffset == other.byteOffset
        && Objects.equals(contents(), other.contents())
        && Arrays.equals(pointers, other.pointers);
  }
}
