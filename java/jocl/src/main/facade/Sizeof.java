package org.jocl;

/** The sizes of OpenCL's types, in bytes. A vector of three takes the room of four. */
public final class Sizeof {
  public static final int POINTER = 8;
  public static final int size_t = POINTER;
  public static final int cl_half = 2;

  // #members

  /** There is no need for an instance. */
  public Sizeof() {}
}
