package cleat.cl;

import cleat.internal.opencl.RawEvent;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The host memory that the commands of a context have yet to store to. NVIDIA's driver fetches the
 * bytes of a small write when it submits the command, whatever that waits for on the device. So a
 * write from such memory must wait on the host.
 */
final class PendingReads {
  /** With more, all writes wait, which is cheaper than the search. */
  private static final int MAX_SEARCHED = 1024;

  private record Read(long address, long bytes, RawEvent event) {
    boolean mayChange(long start, long size) {
      return (Long.compareUnsigned(start - address, bytes) < 0
              || Long.compareUnsigned(address - start, size) < 0)
          && event.status() > CLEvent.COMPLETE;
    }
  }

  private final Set<Read> pending = new LinkedHashSet<>();
  private final boolean needed;

  PendingReads(boolean needed) {
    this.needed = needed;
  }

  /** {@code step} reads into that memory. A map needs no note, as its memory is pinned. */
  void note(Command c, RawEvent step, long address, long bytes) {
    if (needed) {
      Read read = new Read(address, bytes, step);
      add(read);
      c.whenDone(step, status -> remove(read));
    }
  }

  private synchronized void add(Read read) {
    pending.add(read);
  }

  private synchronized void remove(Read read) {
    pending.remove(read);
  }

  boolean mayChange(long address, long bytes) {
    return needed && search(address, bytes);
  }

  private synchronized boolean search(long address, long bytes) {
    return pending.size() > MAX_SEARCHED
        || pending.stream().anyMatch(read -> read.mayChange(address, bytes));
  }
}
