package cleat.cl;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock that costs one atomic operation, where a monitor costs two. It is held only across a
 * driver call that does not block, and is not reentrant.
 */
final class KernelLock {
  private static final int SPINS = 200;
  private static final long NAP_NANOS = 20_000;
  private static final VarHandle HELD;

  static {
    try {
      HELD = MethodHandles.lookup().findVarHandle(KernelLock.class, "held", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private volatile boolean held;

  /** Sends newcomers to the back of the line, so that a tight loop starves nobody. */
  private volatile boolean wanted;

  void lock() {
    if (wanted || !HELD.compareAndSet(this, false, true)) {
      queueUp();
    }
  }

  /** Nobody is told of an unlock, so the first in line looks for it, and the rest sleep. */
  private synchronized void queueUp() {
    wanted = true;
    for (long tries = 0; held || !HELD.compareAndSet(this, false, true); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
    wanted = false;
  }

  void unlock() {
    HELD.setRelease(this, false);
  }
}
