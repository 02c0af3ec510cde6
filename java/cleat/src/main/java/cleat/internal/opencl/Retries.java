package cleat.internal.opencl;

import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/**
 * For calls whose failure nobody can be told of, and would leave a command waiting or an object
 * unfreed. Any call may fail for want of memory, which may pass.
 */
public final class Retries {
  private static final int OUT_OF_RESOURCES = -5;
  private static final int OUT_OF_HOST_MEMORY = -6;
  private static final int TRIES = 3;
  private static final long PAUSE_NANOS = 100_000;

  private Retries() {}

  /** Whether a status speaks of the driver's state, and not of the call. */
  public static boolean isShortage(int status) {
    return status == OUT_OF_RESOURCES || status == OUT_OF_HOST_MEMORY;
  }

  /** Repeats a call, a few times at most, while it meets a shortage. Returns the last status. */
  public static int of(IntSupplier call) {
    int status = call.getAsInt();
    for (int tries = 1; tries < TRIES && isShortage(status); tries++) {
      LockSupport.parkNanos(PAUSE_NANOS);
      status = call.getAsInt();
    }
    return status;
  }
}
