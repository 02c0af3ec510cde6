package cleat.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * An amount of native resources that only the garbage collector can free. It does not see them, so
 * past a limit this asks it to run, as the JDK does for direct buffers.
 */
final class Pressure {
  private static final long POLL_NANOS = 1_000_000;

  /** The cleaner's thread is taken to be done after so many polls without progress. */
  private static final int IDLE_POLLS = 20;

  private final long floor;
  private final AtomicLong level = new AtomicLong();
  private volatile long limit;

  Pressure(long floor) {
    this.floor = floor;
    this.limit = floor;
  }

  void add(long amount) {
    level.addAndGet(amount);
  }

  /** Takes off what the collector has freed, even if that came after {@link #relieve} gave up. */
  void collected(long amount) {
    limit = Math.max(floor, Math.min(limit, 2 * level.addAndGet(-amount)));
  }

  /** Called before an allocation. Whatever survives a collection must double before the next. */
  void relieve() {
    if (level.get() <= limit) {
      return;
    }
    synchronized (this) {
      long least = level.get();
      if (least <= limit) {
        return;
      }
      System.gc();
      for (int idle = 0; idle < IDLE_POLLS && least > floor / 4; ) {
        LockSupport.parkNanos(POLL_NANOS);
        long now = level.get();
        idle = now < least ? 0 : idle + 1;
        least = Math.min(least, now);
      }
      limit = Math.max(floor, 2 * level.get());
    }
  }
}
