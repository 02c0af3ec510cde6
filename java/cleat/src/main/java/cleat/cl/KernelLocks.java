package cleat.cl;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The locks of a context's kernels.
 *
 * <p>Setting an argument or launching takes the kernel's lock and no other, and counts no uses: it
 * only sees that its queue and arguments are open. In return, whoever frees such an object first
 * passes through every lock, and so outwaits the calls that saw it open.
 */
final class KernelLocks {
  private final Set<Object> locks = ConcurrentHashMap.newKeySet();

  Object add() {
    Object lock = new Object();
    locks.add(lock);
    return lock;
  }

  /** Outwaits the calls on a kernel that has been closed. */
  void remove(Object lock) {
    synchronized (lock) {
      locks.remove(lock);
    }
  }

  @SuppressWarnings("EmptyBlock") // Having held the lock is the point.
  void passThrough() {
    for (Object lock : locks) {
      synchronized (lock) {
      }
    }
  }
}
