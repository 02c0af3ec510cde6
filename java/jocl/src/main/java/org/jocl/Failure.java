package org.jocl;

import cleat.internal.opencl.Retries;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Ends a call with an error code. It goes no further than {@link CL}, which reports it. */
@NullMarked
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  /** {@code detail} follows the name of the status in the report. */
  private Failure(int status, @Nullable String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  /** A failure that is reported as JOCL does it, by the name of its status. */
  static Failure of(int status) {
    return new Failure(status, null);
  }

  /** A call that is kept from the driver. */
  static Failure because(int status, String cause) {
    return new Failure(status, ": " + cause);
  }

  static Failure withLog(int status, String log) {
    return new Failure(status, "\n" + log);
  }

  static int check(int status) {
    if (status != CL.CL_SUCCESS) {
      throw of(status);
    }
    return status;
  }

  /** For a call whose other errors are answers. Takes its status or result, and returns it. */
  static long unlessShortage(long result) {
    if (result < 0 && Retries.isShortage((int) result)) {
      throw of((int) result);
    }
    return result;
  }

  /** C would take a negative size or offset for a vast one, and a driver's checks may overflow. */
  static long unsigned(long size) {
    if (size < 0) {
      throw because(CL.CL_INVALID_VALUE, "a size or offset is negative: " + size);
    }
    return size;
  }

  String describe() {
    String detail = getMessage();
    return CL.stringFor_errorCode(status) + (detail == null ? "" : detail);
  }
}
