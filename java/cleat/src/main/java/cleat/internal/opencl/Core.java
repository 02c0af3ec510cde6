package cleat.internal.opencl;

import cleat.internal.NativeLibrary;

/**
 * The C library's services on raw OpenCL handles. Texts are addresses of C strings on the way in,
 * and UTF-8 on the way out. A failure is an exception.
 */
public final class Core {
  static {
    NativeLibrary.isAvailable();
  }

  private Core() {}

  /** A new context on the device that a selector names; or 0, if the driver will not share it. */
  public static native long openContext(long selector, long statusOut);

  public static native long wrapEngine(long queue);

  public static native void closeEngine(long engine);

  /** The cap on an engine's device memory, as an unsigned number. */
  public static native long deviceLimit(long engine);

  /** Idle memory beyond the cap is freed at once. 0 is no cap. */
  public static native void setDeviceLimit(long engine, long bytes);

  /**
   * A blocking copy through the engine's pinned memory. A queue of 0 is the engine's; {@code type}
   * is from {@link Memory#type}; the caller has checked the array's range.
   */
  public static native void transfer(
      long engine,
      long queue,
      long buffer,
      long offset,
      Object array,
      int type,
      int first,
      int count,
      boolean toDevice);

  /** As cleat_program_build, for all of the context's devices. Returns the argument table. */
  public static native byte[] build(long context, long source, long options, long programOut);

  /** The text of a header that Cleat provides, or 0. */
  public static native long header(long name);

  /** A compiler's log, with the lines that it names. */
  public static native byte[] explain(long source, long log);
}
