package cleat.internal;

import cleat.cl.CLException;
import cleat.text.DamagedDataException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The one place where a status of the C library becomes an exception. */
final class Failures {
  // C's cleat_status.
  private static final int ARGUMENT = 1;
  static final int NO_DEVICE = 3;
  private static final int UNSUPPORTED = 4;
  private static final int BUILD = 5;
  private static final int FILE = 8;
  private static final int DATA = 9;

  private static final int CL_DEVICE_NOT_FOUND = -1;
  private static final int CL_OUT_OF_RESOURCES = -5;
  private static final int CL_BUILD_PROGRAM_FAILURE = -11;

  private Failures() {}

  /**
   * The glue calls this within the call that failed. The message belongs to a native thread, which
   * a virtual thread may have left by its next call.
   */
  static RuntimeException of(int status, int driverError, byte[] message) {
    return of(status, driverError, CStrings.decode(message, 0));
  }

  static RuntimeException of(int status, int driverError, String message) {
    return switch (status) {
      case ARGUMENT -> new IllegalArgumentException(message);
      case UNSUPPORTED -> new UnsupportedOperationException(message);
      case FILE -> new UncheckedIOException(message, new IOException(message));
      case DATA -> new DamagedDataException(message);
      default -> new CLException(message, driverError != 0 ? driverError : nearestCode(status));
    };
  }

  /** The glue calls this with the system's words, which need not be the UTF-8 that JNI asks for. */
  static IOException ofSystem(byte[] message) {
    return new IOException(CStrings.decode(message, 0));
  }

  private static int nearestCode(int status) {
    return switch (status) {
      case NO_DEVICE -> CL_DEVICE_NOT_FOUND;
      case BUILD -> CL_BUILD_PROGRAM_FAILURE;
      default -> CL_OUT_OF_RESOURCES;
    };
  }
}
