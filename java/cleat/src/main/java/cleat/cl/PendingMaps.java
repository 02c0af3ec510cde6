package cleat.cl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * The map commands of a context that have not ended. PoCL tells mappings apart by address alone, so
 * an unmap may free the record of another mapping of the same bytes. It has to wait for them all.
 * Mapping and unmapping hold this object's monitor.
 */
final class PendingMaps {
  private record Pending(long address, long event) {}

  private final List<Pending> pending = new ArrayList<>();
  private final boolean needed;

  PendingMaps(boolean needed) {
    this.needed = needed;
  }

  /**
   * Runs the driver's call, which gives the address, and leaves its status and event with {@code
   * c}.
   */
  synchronized long map(Command c, LongSupplier call) {
    long address = call.getAsLong();
    if (needed && c.status() == 0) {
      Pending map = new Pending(address, c.scratch.getLong(c.eventOut));
      pending.add(map);
      c.whenDone(map.event, status -> remove(map));
    }
    return address;
  }

  private synchronized void remove(Pending map) {
    pending.remove(map);
  }

  /** The raw events that an unmap must wait for, valid while the caller holds the monitor. */
  long[] before(long address, long ownEvent) {
    LongStream others =
        pending.stream()
            .filter(map -> map.address == address)
            .mapToLong(Pending::event)
            .filter(event -> CLEvent.statusOf(event) > 0);
    return LongStream.concat(LongStream.of(ownEvent), others).distinct().toArray();
  }
}
