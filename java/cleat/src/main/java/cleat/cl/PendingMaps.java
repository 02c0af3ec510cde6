package cleat.cl;

import cleat.internal.opencl.RawEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * The map commands of a context that have not ended. PoCL tells mappings apart by address alone,
 * and an unmap frees the record of one even when it is cancelled. NVIDIA's driver may free the
 * record of a map that has yet to run. So no unmap is enqueued while a map of its address is
 * pending. Mapping and unmapping hold this object's monitor.
 */
final class PendingMaps {
  /** What a map command gives. */
  record Mapped(long address, RawEvent event) {}

  private final List<Mapped> pending = new ArrayList<>();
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
  synchronized Mapped map(Command c, LongSupplier call) {
    return note(c, new Mapped(call.getAsLong(), c.step(c.status(), "mapping")));
  }

  /** Runs the driver's call for shared memory, which gives its status. */
  synchronized Mapped mapShared(Command c, long address, IntSupplier call) {
    return note(c, new Mapped(address, c.step(call.getAsInt(), "mapping")));
  }

  private Mapped note(Command c, Mapped map) {
    if (needed) {
      pending.add(map);
      c.whenDone(map.event, status -> remove(map));
    }
    return map;
  }

  private synchronized void remove(Mapped map) {
    pending.remove(map);
  }

  /**
   * If a map of this address is pending, has {@code retry} run when that ends, and returns true.
   */
  boolean defers(long address, Runnable retry) {
    for (Mapped map : pending) {
      if (map.address == address && map.event.status() > CLEvent.COMPLETE) {
        gates.watch(map.event, CLEvent.COMPLETE, status -> retry.run());
        return true;
      }
    }
    return false;
  }
}
