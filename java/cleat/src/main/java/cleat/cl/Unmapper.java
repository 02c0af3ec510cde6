package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import java.util.function.LongConsumer;

/** Undoes a map command, on raw handles that it keeps alive. */
final class Unmapper implements LongConsumer {
  /** The driver's call, which waits for one event. */
  interface Unmap {
    int enqueue(long queue, long address, long waits, long eventOut);
  }

  private final Gates gates;
  private final PendingMaps pendingMaps;
  private final Backlog backlog;
  private final long queue;
  private final long mapped;
  private final Unmap unmap;
  private final Runnable releaseMemory;

  Unmapper(Command c, long mapped, Unmap unmap, Runnable releaseMemory) {
    gates = c.gates;
    pendingMaps = c.owner.context.pendingMaps;
    backlog = c.owner.state.backlog;
    queue = c.queue;
    this.mapped = mapped;
    this.unmap = unmap;
    this.releaseMemory = releaseMemory;
    backlog.hold();
    OpenCL.clRetainEvent(mapped);
  }

  @Override
  public void accept(long address) {
    gates.enter();
    try {
      synchronized (pendingMaps) {
        if (pendingMaps.defers(address, () -> accept(address))) {
          return;
        }
        if (CLEvent.statusOf(mapped) >= 0) {
          enqueue(address);
        }
      }
    } finally {
      gates.leave();
    }
    releaseMemory.run();
    OpenCL.clReleaseEvent(mapped);
    backlog.release();
  }

  private void enqueue(long address) {
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      if (unmap.enqueue(queue, address, scratch.word(mapped), eventOut) == 0) {
        gates.hold(scratch.getLong(eventOut), null);
        OpenCL.clReleaseEvent(scratch.getLong(eventOut));
        OpenCL.clFlush(queue);
      }
    }
  }
}
