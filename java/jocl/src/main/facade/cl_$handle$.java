package org.jocl;

/** OpenCL's {@code cl_$handle$}. Two are equal if they hold the same handle. */
public final class cl_$handle$ extends NativePointerObject {
  /** A null handle, for a function to fill in. */
  public cl_$handle$() {}

  @Override
  public String toString() {
    return "cl_$handle$[0x" + Long.toHexString(nativePointer) + "]";
  }
}
