package cleat.cl;

import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Scratch;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Undoes a map command, on raw handles that it keeps alive. */
final class Unmapper implements LongConsumer {
  /** The driver's call, which waits for one event. */
  interface Unmap {
    int enqueue(long queue, long address, long waits, long eventOut);

    /** Its mapping has closed, and the call will come later. */
    default void noteDeferral() {}
  }

  private final Gates gates;
  private final PendingMaps pendingMaps;
  private final QueueState state;
  private final long queue;
  private final RawEvent mapped;
  private final Unmap unmap;
  private final Runnable releaseMemory;

  // The thread in `eventOf`, and what its unmap has given.
  private volatile @Nullable Thread asker;
  private @Nullable RawEvent unmapped;
  private int refusal;

  Unmapper(Command c, RawEvent mapped, Unmap unmap, Runnable releaseMemory) {
    gates = c.gates;
    pendingMaps = c.owner.context.pendingMaps;
    state = c.owner.state;
    queue = c.queue;
    this.mapped = mapped.hold();
    this.unmap = unmap;
    this.releaseMemory = releaseMemory;
    state.backlog.hold();
  }

  /**
   * Runs {@code close}, and returns the event of the unmap, for the caller to release; null if that
   * has been put off.
   */
  synchronized @Nullable RawEvent eventOf(Runnable close) {
    unmapped = null;
    asker = Thread.currentThread();
    close.run();
    asker = null;
    Errors.check(refusal, "unmapping");
    return unmapped;
  }

  @Override
  public void accept(long address) {
    gates.enter();
    try {
      synchronized (pendingMaps) {
        if (pendingMaps.defers(address, () -> accept(address))) {
          unmap.noteDeferral();
          return;
        }
        if (mapped.status() >= 0) {
          enqueue(address);
        }
      }
    } finally {
      gates.leave();
    }
    releaseMemory.run();
    mapped.release();
    state.backlog.release();
  }

  /** If nobody asks for its event, {@code finish} tells of a failure. */
  private void enqueue(long address) {
    boolean isAsked = Thread.currentThread().equals(asker);
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      int status = unmap.enqueue(queue, address, scratch.word(mapped.address), eventOut);
      if (status == 0) {
        RawEvent event = gates.adopt(scratch.getLong(eventOut));
        gates.hold(event, isAsked ? null : state);
        if (isAsked) {
          unmapped = event.hold();
        }
        event.release();
        state.backlog.flush();
      } else if (isAsked) {
        refusal = status;
      } else {
        state.noteRefusal(status, "unmapping");
      }
    }
  }
}
