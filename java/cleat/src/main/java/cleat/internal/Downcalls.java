package cleat.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The C functions that the module cleat.foreign calls; the glue's downcalls.c defines them. */
public final class Downcalls {
  // A sort's outcome is LastChoice's report, the driver's code, and the message.
  private static final int DRIVER_ERROR_OFFSET = 384;
  private static final int MESSAGE_OFFSET = DRIVER_ERROR_OFFSET + Integer.BYTES;
  public static final int OUTCOME_BYTES = MESSAGE_OFFSET + 512;

  private Downcalls() {}

  /** {@code int (long engine, void *keys, long count, int type, void *outcome)}. */
  public static long sort() {
    NativeLibrary.require();
    return function(true);
  }

  /** {@code int (long queue, long buffer, long offset, void *host, long bytes, bool toDevice)}. */
  public static long transfer() {
    NativeLibrary.require();
    return function(false);
  }

  /** Records where a sort ran, and throws if it failed. The outcome was zeros before the sort. */
  public static void finishSort(int status, byte[] outcome) {
    System.arraycopy(outcome, 0, LastChoice.report(), 0, DRIVER_ERROR_OFFSET);
    if (status != 0) {
      int driverError =
          ByteBuffer.wrap(outcome).order(ByteOrder.nativeOrder()).getInt(DRIVER_ERROR_OFFSET);
      throw Failures.of(status, driverError, CStrings.decode(outcome, MESSAGE_OFFSET));
    }
  }

  private static native long function(boolean isSort);
}
