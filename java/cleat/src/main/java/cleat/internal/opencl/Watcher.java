package cleat.internal.opencl;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One daemon thread that acts when events reach a status. It does the host's part of all pending
 * transfers, and ends when there is nothing to watch.
 *
 * <p>The driver's callback only says where to look. The thread also polls, ever less often, because
 * some drivers call back late, and some never do for a command that failed.
 *
 * <p>NVIDIA's driver must be given no callback. Its thread for them needs the context's lock to
 * free the event afterwards, and copies of pageable memory need that thread. So a call that frees
 * device memory, and waits under the lock for such a copy, would wait for ever.
 */
public final class Watcher {
  private static final int EXECUTION_STATUS = 0x11D3;

  private static final long LINGER_NANOS = 200_000_000;

  /** Polling takes at most one part in this many of the thread's time. */
  private static final int POLL_SHARE = 10;

  /** How the thread learns of an event's progress. */
  public enum Way {
    CALLBACK(4, 100_000, 10_000_000),
    POLLING(32, 10_000, 1_000_000);

    /** A poll is late by at most one part in this many of the time since the latest news. */
    private final int lateness;

    private final long minPollNanos;
    private final long maxPollNanos;

    Way(int lateness, long minPollNanos, long maxPollNanos) {
      this.lateness = lateness;
      this.minPollNanos = minPollNanos;
      this.maxPollNanos = maxPollNanos;
    }

    private long patience(long quietNanos) {
      return Math.min(Math.max(quietNanos / lateness, minPollNanos), maxPollNanos);
    }
  }

  private static final class Watch {
    final RawEvent event;
    final int awaited;
    final IntConsumer action;
    long token;

    Watch(RawEvent event, int awaited, IntConsumer action) {
      this.event = event;
      this.awaited = awaited;
      this.action = action;
    }
  }

  private static final Set<Watch> WATCHES = new LinkedHashSet<>();
  private static final Queue<Watch> HINTS = new ConcurrentLinkedQueue<>();
  private static volatile @Nullable Thread thread;
  private static volatile long lastNews;

  /** Polling, from the first event that needs it until the thread ends. */
  private static volatile Way pace = Way.CALLBACK;

  private Watcher() {}

  /**
   * As {@link #watch(RawEvent, int, Way, IntConsumer)}, with a new reference to the event. Returns
   * the status of retaining it; after a failure nothing is watched.
   */
  public static int watch(long event, int awaited, Way way, IntConsumer action) {
    int status = Retries.of(() -> OpenCL.clRetainEvent(event));
    if (status == 0) {
      RawEvent own = new RawEvent(event);
      watch(own, awaited, way, action);
      own.release();
    }
    return status;
  }

  /** Calls {@code action} once, when the event has reached {@code awaited} or has failed. */
  public static void watch(RawEvent event, int awaited, Way way, IntConsumer action) {
    Watch watch = new Watch(event.hold(), awaited, action);
    if (way == Way.CALLBACK) {
      watch.token = Callbacks.register(Callbacks.Mode.INTERNAL, (a, b, c) -> hint(watch));
      // If the driver refuses, polling does it all.
      OpenCL.clSetEventCallback(event.address, awaited, Callbacks.EVENT, watch.token);
    }
    synchronized (WATCHES) {
      WATCHES.add(watch);
      pace = way == Way.POLLING ? way : pace;
      if (thread == null) {
        thread = UserCode.startDaemon("cleat-transfers", Watcher::run);
      }
    }
    hint(watch);
  }

  /** The execution status of a raw event. One that cannot be asked counts as failed. */
  public static int statusOf(long event) {
    long status = Shortcuts.number(Shortcuts.EVENT, event, 0, EXECUTION_STATUS, Integer.BYTES);
    return status == Shortcuts.NO_NUMBER ? askAgain(event) : (int) status;
  }

  /** Giving up on a command frees memory that it may still use. */
  private static int askAgain(long event) {
    try (Scratch scratch = Scratch.open()) {
      long value = scratch.word(0);
      int refusal =
          Retries.of(() -> OpenCL.clGetEventInfo(event, EXECUTION_STATUS, Integer.BYTES, value, 0));
      return refusal != 0 ? refusal : scratch.getInt(value);
    }
  }

  private static void hint(Watch watch) {
    HINTS.add(watch);
    lastNews = System.nanoTime();
    LockSupport.unpark(thread);
  }

  private static void run() {
    long lastPoll = System.nanoTime();
    long pollNanos = 0;
    while (true) {
      for (Watch watch; (watch = HINTS.poll()) != null; ) {
        look(watch);
      }
      long now = System.nanoTime();
      long due = lastPoll + Math.max(pace.patience(now - lastNews), POLL_SHARE * pollNanos);
      if (now < due) {
        Thread.interrupted();
        LockSupport.parkNanos(due - now);
        continue;
      }
      List<Watch> all;
      synchronized (WATCHES) {
        if (WATCHES.isEmpty() && now - lastNews > LINGER_NANOS) {
          thread = null;
          pace = Way.CALLBACK;
          return;
        }
        all = new ArrayList<>(WATCHES);
      }
      all.stream().filter(watch -> watch.event.status() <= watch.awaited).forEach(HINTS::add);
      lastPoll = System.nanoTime();
      pollNanos = lastPoll - now;
    }
  }

  private static void look(Watch watch) {
    int status;
    synchronized (WATCHES) {
      if (!WATCHES.contains(watch) || (status = watch.event.status()) > watch.awaited) {
        return;
      }
      WATCHES.remove(watch);
    }
    Callbacks.cancel(watch.token);
    UserCode.runGuarded(() -> watch.action.accept(status));
    watch.event.release();
    lastNews = System.nanoTime();
  }
}
