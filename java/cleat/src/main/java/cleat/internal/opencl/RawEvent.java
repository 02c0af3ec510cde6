package cleat.internal.opencl;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One reference to a driver's event, with a count of its holders. Unlike {@code clRetainEvent},
 * adding a holder cannot fail.
 */
public final class RawEvent {
  /** Valid for a holder. */
  public final long address;

  /** What went wrong in the host's part of the command. It is set before the event fails. */
  public volatile @Nullable RuntimeException cause;

  private final AtomicInteger holders = new AtomicInteger(1);
  private final BooleanSupplier mayHideFailure;

  /** Takes over a reference, as the first holder. */
  public RawEvent(long address) {
    this(address, () -> false);
  }

  /** {@code mayHideFailure} says whether the driver might call a cancelled command complete. */
  public RawEvent(long address, BooleanSupplier mayHideFailure) {
    this.address = address;
    this.mayHideFailure = mayHideFailure;
  }

  /** Adds a holder, for a caller who is one. Returns this. */
  public RawEvent hold() {
    holders.incrementAndGet();
    return this;
  }

  public void release() {
    if (holders.decrementAndGet() == 0) {
      OpenCL.clReleaseEvent(address);
    }
  }

  /** As {@link Watcher#statusOf}. */
  public int status() {
    return corrected(Watcher.statusOf(address));
  }

  /** The truth behind a status that the driver gave. A wait tells it, and returns at once. */
  public int corrected(int status) {
    if (status != 0 || !mayHideFailure.getAsBoolean()) {
      return status;
    }
    try (Scratch scratch = Scratch.open()) {
      long events = scratch.word(address);
      return Retries.of(() -> OpenCL.clWaitForEvents(1, events));
    }
  }
}
