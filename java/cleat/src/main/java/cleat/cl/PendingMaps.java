package cleat.cl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The map commands of a context that have not ended. PoCL tells mappings apart by address alone,
 * and an unmap frees the record of one even when it is cancelled. So none is enqueued while a map
 * of its address is pending. Mapping and unmapping hold this object's monitor.
 */
final class PendingMaps {
  private record Pending(long address, long event) {}

  private final List<Pending> pending = new ArrayList<>();
  private final Gates gates;
  private final boolean needed;

  PendingMaps(Gates gates, boolean needed) {
    this.gates = gates;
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

  /**
   * If a map of this address is pending, has {@code retry} run when that ends, and returns true.
   */
  boolean defers(long address, Runnable retry) {
    for (Pending map : pending) {
      if (map.address == address && CLEvent.statusOf(map.event) > CLEvent.COMPLETE) {
        gates.watch(map.event, CLEvent.COMPLETE, status -> retry.run());
        return true;
      }
    }
    return false;
  }
}
