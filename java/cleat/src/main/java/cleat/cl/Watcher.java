package cleat.cl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.UserCode;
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
 */
final class Watcher {
  private static final long MIN_POLL_NANOS = 100_000;
  private static final long MAX_POLL_NANOS = 10_000_000;
  private static final long LINGER_NANOS = 200_000_000;

  /** Polling takes at most one part in this many of the thread's time. */
  private static final int POLL_SHARE = 10;

  private static final class Watch {
    final long event;
    final int awaited;
    final IntConsumer action;
    long token;

    Watch(long event, int awaited, IntConsumer action) {
      this.event = event;
      this.awaited = awaited;
      this.action = action;
    }
  }

  private static final Set<Watch> WATCHES = new LinkedHashSet<>();
  private static final Queue<Watch> HINTS = new ConcurrentLinkedQueue<>();
  private static volatile @Nullable Thread thread;
  private static volatile long lastNews;

  private Watcher() {}

  /** Calls {@code action} once, when the raw event has reached {@code awaited} or has failed. */
  static void watch(long event, int awaited, IntConsumer action) {
    Watch watch = new Watch(event, awaited, action);
    OpenCL.clRetainEvent(event);
    watch.token = Callbacks.register(Callbacks.Mode.INTERNAL, (a, b, c) -> hint(watch));
    // If the driver refuses, polling does it all.
    OpenCL.clSetEventCallback(event, awaited, Callbacks.EVENT, watch.token);
    synchronized (WATCHES) {
      WATCHES.add(watch);
      if (thread == null) {
        thread = UserCode.startDaemon("cleat-transfers", Watcher::run);
      }
    }
    hint(watch);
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
      long patience = Math.min(Math.max((now - lastNews) / 4, MIN_POLL_NANOS), MAX_POLL_NANOS);
      long due = lastPoll + Math.max(patience, POLL_SHARE * pollNanos);
      if (now < due) {
        Thread.interrupted();
        LockSupport.parkNanos(due - now);
        continue;
      }
      List<Watch> all;
      synchronized (WATCHES) {
        if (WATCHES.isEmpty() && now - lastNews > LINGER_NANOS) {
          thread = null;
          return;
        }
        all = new ArrayList<>(WATCHES);
      }
      all.stream()
          .filter(watch -> CLEvent.statusOf(watch.event) <= watch.awaited)
          .forEach(HINTS::add);
      lastPoll = System.nanoTime();
      pollNanos = lastPoll - now;
    }
  }

  private static void look(Watch watch) {
    int status;
    synchronized (WATCHES) {
      if (!WATCHES.contains(watch) || (status = CLEvent.statusOf(watch.event)) > watch.awaited) {
        return;
      }
      WATCHES.remove(watch);
    }
    Callbacks.cancel(watch.token);
    UserCode.runGuarded(() -> watch.action.accept(status));
    OpenCL.clReleaseEvent(watch.event);
    lastNews = System.nanoTime();
  }
}
