package org.jocl;

import cleat.internal.NativeLibrary;
import cleat.internal.Platform;
import org.jocl.CL.LogLevel;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** How a program hears of its calls: by status, exception or log. */
@NullMarked
final class Reports {
  private static volatile boolean throwing;
  private static volatile boolean warning;
  private static volatile boolean tracing;

  private Reports() {}

  static void setThrowing(boolean enabled) {
    throwing = enabled;
  }

  static boolean isThrowing() {
    return throwing;
  }

  static void setLevel(LogLevel level) {
    warning = level.compareTo(LogLevel.LOG_WARNING) >= 0;
    tracing = level.compareTo(LogLevel.LOG_TRACE) >= 0;
  }

  /** Without native code JOCL throws this error too, and programs catch it to do without OpenCL. */
  static void requireLibrary() {
    if (Platform.IS_32_BIT) {
      throw new UnsatisfiedLinkError("org.jocl takes a 64-bit JVM, as JOCL 2.0.6 does");
    }
    try {
      NativeLibrary.require();
    } catch (cleat.cl.CLException missing) {
      throw new UnsatisfiedLinkError(missing.getMessage());
    }
  }

  static void begin(String function) {
    requireLibrary();
    if (tracing) {
      System.err.println("Executing " + function);
    }
  }

  static int failure(String function, Failure failure, int @Nullable [] errcode) {
    put(errcode, failure.status);
    if (warning) {
      System.err.println(function + ": " + failure.describe());
    }
    if (throwing) {
      throw new CLException(failure.describe(), failure.status);
    }
    return failure.status;
  }

  /** Fills in a result that the caller may not have asked for. */
  static void put(int @Nullable [] result, int value) {
    if (result != null && result.length > 0) {
      result[0] = value;
    }
  }

  static void put(long @Nullable [] result, long value) {
    if (result != null && result.length > 0) {
      result[0] = value;
    }
  }
}
