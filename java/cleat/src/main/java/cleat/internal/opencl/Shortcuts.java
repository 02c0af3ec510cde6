package cleat.internal.opencl;

import cleat.internal.CStrings;
import cleat.internal.NativeLibrary;

/** OpenCL's most frequent calls, in forms that need no {@link Scratch}. Nothing is checked. */
public final class Shortcuts {
  // What an info query is about. BUILD and WORK_GROUP take a device as their detail, and ARGUMENT
  // an index.
  public static final int PLATFORM = 0;
  public static final int DEVICE = 1;
  public static final int CONTEXT = 2;
  public static final int QUEUE = 3;
  public static final int MEMORY = 4;
  public static final int IMAGE = 5;
  public static final int PIPE = 6;
  public static final int SAMPLER = 7;
  public static final int PROGRAM = 8;
  public static final int BUILD = 9;
  public static final int KERNEL = 10;
  public static final int ARGUMENT = 11;
  public static final int WORK_GROUP = 12;
  public static final int EVENT = 13;
  public static final int PROFILING = 14;

  /** What {@link #number} gives for a failure; {@link #info} then tells which, if any. */
  public static final long NO_NUMBER = Long.MIN_VALUE;

  /** How many longs {@link #call} reads. */
  public static final int CALL_WORDS = 16;

  static {
    NativeLibrary.isAvailable();
  }

  private Shortcuts() {}

  /** Sets an argument of 1 to 8 bytes to the low bytes of {@code bits}. Returns the status. */
  public static native int setKernelArg(long kernel, int index, int bytes, long bits);

  /** Without events; a {@code local} of 0 leaves it to the driver. Returns the status. */
  public static native int enqueue1D(long queue, long kernel, long global, long local);

  /** As {@link #enqueue1D}, in two or three dimensions. */
  public static native int enqueue(
      long queue,
      long kernel,
      int dimensions,
      long x,
      long y,
      long z,
      long localX,
      long localY,
      long localZ);

  /** Any {@code clGet*Info}. Returns the answer's size in bytes, or a negative status. */
  public static native long info(
      int kind, long object, long detail, int param, long capacity, long value);

  /** An answer of at most 4 or 8 bytes, unsigned. */
  public static native long number(int kind, long object, long detail, int param, int bytes);

  /** Calls a C function of integers and pointers, with the longs at {@code arguments}. */
  public static native long call(long function, long arguments);

  /** "CL_OUT_OF_RESOURCES" for -5; empty for a code that has no name. */
  public static String statusName(int status) {
    return CStrings.decode(errorName(status), 0);
  }

  private static native byte[] errorName(int status);
}
