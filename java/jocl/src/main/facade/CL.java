package org.jocl;

import cleat.internal.opencl.Memory;
import java.nio.ByteBuffer;

/**
 * OpenCL's functions and constants, through version 2.0, as the C API has them.
 *
 * <p>A function returns its status, or writes it to {@code errcode_ret} and returns null, until
 * {@link #setExceptionsEnabled} is called.
 */
public final class CL {
  /** How much is written to standard error. */
  public enum LogLevel {
    LOG_QUIET,
    LOG_ERROR,
    /** From here on, each failed call and its cause. */
    LOG_WARNING,
    LOG_INFO,
    LOG_DEBUG,
    /** From here on, each call. */
    LOG_TRACE,
    LOG_DEBUGTRACE
  }

  private CL() {}

  /** Whether a failed call throws {@link CLException}, in every thread. At first it does not. */
  public static void setExceptionsEnabled(boolean enabled) {
    Reports.setThrowing(enabled);
  }

  /** The level is {@link LogLevel#LOG_ERROR} at first, which prints nothing. */
  public static void setLogLevel(LogLevel logLevel) {
    Reports.setLevel(logLevel);
  }

  /** A zeroed direct buffer whose address is a multiple of {@code alignment}. */
  public static synchronized ByteBuffer allocateAligned(int size, int alignment) {
    if (size < 0 || alignment < 1 || size > Integer.MAX_VALUE - alignment) {
      throw new IllegalArgumentException(
          "cannot allocate " + size + " bytes with an alignment of " + alignment);
    }
    Reports.requireLibrary();
    ByteBuffer whole = ByteBuffer.allocateDirect(size + alignment);
    return whole.slice(Math.floorMod(-Memory.address(whole), alignment), size);
  }

  /** A name for no bits, or for all of them, stands alone. */
  private static String bitNames(long field, long[] bits, String... names) {
    StringBuilder found = new StringBuilder();
    for (int i = 0; i < bits.length; i++) {
      if (Long.bitCount(bits[i]) == 1) {
        found.append((field & bits[i]) != 0 ? names[i] + " " : "");
      } else if (field == bits[i]) {
        return names[i];
      }
    }
    return field == 0 ? "(none)" : found.toString();
  }

  // #members
}
