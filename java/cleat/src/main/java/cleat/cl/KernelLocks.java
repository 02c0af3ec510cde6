package cleat.cl;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The locks of a context's kernels.
 *
 * <p>Setting an argument or launching takes the kernel's lock and no other, and counts no uses: it
 * only sees that its queue and arguments are open. In return, whoever frees such an object first
 * passes through every lock, and so outwaits the calls that saw it open.
 */
final class KernelLocks {
  private final Set<KernelLock> locks = ConcurrentHashMap.newKeySet();

  private final AtomicLong closings = new AtomicLong();

  /** Changes after an object of the context has closed, and before it is freed. */
  long closings() {
    return closings.get();
  }

  void noteClosing() {
    closings.incrementAndGet();
  }

  KernelLock add() {
    KernelLock lock = new KernelLock();
    locks.add(lock);
    return lock;
  }

  /** Outwaits the calls on a kernel that has been closed. */
  void remove(KernelLock lock) {
    passThrough(lock);
    locks.remove(lock);
  }

  void passThrough() {
    noteClosing();
    locks.forEach(KernelLocks::passThrough);
  }

  private static void passThrough(KernelLock lock) {
    lock.lock();
    lock.unlock();
  }
}
