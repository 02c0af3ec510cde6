package cleat.internal.opencl;

/**
 * PoCL's queues hold no reference to their sub-device, yet its own threads use that as they free a
 * queue's last events, which may be after the program has released everything.
 */
public final class SubDevices {
  private static final int INVALID_OPERATION = -59;

  private SubDevices() {}

  /**
   * Holds a sub-device until the driver frees the context, or for good if the driver is too old to
   * tell of that. Returns the driver's status.
   */
  public static int keepFor(long context, long device) {
    int status = Retries.of(() -> OpenCL.clRetainDevice(device));
    if (status != 0) {
      return status;
    }
    long token =
        Callbacks.register(Callbacks.Mode.INTERNAL, (a, b, c) -> OpenCL.clReleaseDevice(device));
    status =
        Retries.of(() -> OpenCL.clSetContextDestructorCallback(context, Callbacks.OBJECT, token));
    if (status != 0) {
      Callbacks.cancel(token);
    }
    if (status == 0 || status == INVALID_OPERATION) {
      return 0;
    }
    OpenCL.clReleaseDevice(device);
    return status;
  }
}
