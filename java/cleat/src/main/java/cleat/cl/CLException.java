package cleat.cl;

/** A device could not be found or used, or its driver reported a failure. */
public final class CLException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  /** An exception with one of OpenCL's error codes. */
  public CLException(String message, int status) {
    super(message);
    this.status = status;
  }

  /**
   * OpenCL's error code, such as -1 for {@code CL_DEVICE_NOT_FOUND}. For a failure that did not
   * come from a driver, it is the nearest one.
   */
  public int status() {
    return status;
  }
}
