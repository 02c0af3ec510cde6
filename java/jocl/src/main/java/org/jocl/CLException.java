package org.jocl;

/** A failed call, once {@link CL#setExceptionsEnabled} has asked for exceptions. */
public class CLException extends RuntimeException {
  private static final long serialVersionUID = 1587809813906124159L;

  private final int status;

  public CLException(String message) {
    this(message, CL.CL_JOCL_INTERNAL_ERROR);
  }

  public CLException(String message, int status) {
    super(message);
    this.status = status;
  }

  public CLException(String message, Throwable cause) {
    this(message, cause, CL.CL_JOCL_INTERNAL_ERROR);
  }

  public CLException(String message, Throwable cause, int status) {
    super(message, cause);
    this.status = status;
  }

  /** OpenCL's error code, or {@link CL#CL_JOCL_INTERNAL_ERROR} if there is none. */
  public int getStatus() {
    return status;
  }
}
