package cleat.bench.calls;

import cleat.bench.Row;
import cleat.cl.CLUserEvent;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_event;

/**
 * How long a collection takes while another thread waits in a blocking read into an {@code int[]}.
 * A user event holds the read back for a second.
 */
public final class CollectorStall {
  private static final int ROUNDS = 3;
  private static final int HEAD_START_MILLIS = 100;

  /** A read that waits for a user event, whose handle is valid while the event is reachable. */
  private record HeldRead(Object event, long handle, Runnable read) {}

  private CollectorStall() {}

  /** The one argument names the collector that the JVM was started with. */
  public static void main(String[] args) throws InterruptedException {
    CleatBinding cleat = new CleatBinding();
    JoclBinding jocl = new JoclBinding();
    new Row(
            "System.gc() during a blocking read, JDK " + Runtime.version().feature(),
            args[0],
            "ms",
            collectionMillis(() -> heldRead(cleat)),
            "JOCL 2.0.6",
            collectionMillis(() -> heldRead(jocl)),
            0)
        .print();
  }

  private static HeldRead heldRead(CleatBinding cleat) {
    CLUserEvent event = cleat.context.createUserEvent();
    cleat.queue.enqueueBarrier(event);
    return new HeldRead(
        event, event.handle(), () -> cleat.queue.read(cleat.even, new int[Binding.ITEMS]));
  }

  private static HeldRead heldRead(JoclBinding jocl) {
    cl_event[] wait = {CL.clCreateUserEvent(jocl.context, null)};
    Pointer to = Pointer.to(new int[Binding.ITEMS]);
    return new HeldRead(
        wait[0],
        wait[0].getNativePointer(),
        () ->
            Natives.check(
                CL.clEnqueueReadBuffer(
                    jocl.queue, jocl.even, true, 0, Binding.BUFFER_BYTES, to, 1, wait, null)));
  }

  private static Row.Times collectionMillis(Supplier<HeldRead> reads) throws InterruptedException {
    double[] millis = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      HeldRead held = reads.get();
      Thread reader = new Thread(held.read());
      boolean isTimed = Natives.completeAfterASecond(held.handle());
      reader.start();
      Thread.sleep(HEAD_START_MILLIS);
      if (!isTimed || !reader.isAlive()) {
        throw new IllegalStateException("benchmark failed: the read did not wait");
      }
      millis[round] = collect();
      try {
        reader.join();
      } finally {
        Reference.reachabilityFence(held.event());
      }
    }
    return Row.Times.of(millis);
  }

  /** Some JVMs return from System.gc() without collecting while an array is pinned. */
  private static double collect() {
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    long start = System.nanoTime();
    while (!garbage.refersTo(null)) {
      System.gc();
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
