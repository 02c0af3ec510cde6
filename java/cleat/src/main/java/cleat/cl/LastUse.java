package cleat.cl;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Puts off freeing an object that drivers do not keep alive for their commands, until the queues on
 * which it was used have caught up.
 */
final class LastUse {
  private final KernelLocks kernelLocks;
  private final List<Backlog> backlogs = new ArrayList<>();
  private volatile @Nullable Backlog latest;

  LastUse(CLContext context) {
    kernelLocks = context.kernelLocks;
  }

  void usedOn(CLCommandQueue queue) {
    usedOn(queue.state.backlog);
  }

  void usedOn(Backlog backlog) {
    if (!backlog.equals(latest)) {
      synchronized (this) {
        if (!backlogs.contains(backlog)) {
          backlogs.removeIf(Backlog::hasEnded);
          backlog.follow();
          backlogs.add(backlog);
        }
        latest = backlog;
      }
    }
  }

  /** The queues that may still have commands. */
  synchronized List<Backlog> backlogs() {
    backlogs.removeIf(Backlog::hasEnded);
    return List.copyOf(backlogs);
  }

  /** For a kernel's argument that has been closed. */
  void thenFree(Runnable free) {
    kernelLocks.passThrough();
    afterCommands(free);
  }

  /** For an object that no call can be using any more. */
  void afterCommands(Runnable free) {
    List<Backlog> used = backlogs();
    AtomicInteger left = new AtomicInteger(used.size() + 1);
    Runnable countDown =
        () -> {
          if (left.decrementAndGet() == 0) {
            free.run();
          }
        };
    used.forEach(backlog -> backlog.afterAll(countDown));
    countDown.run();
  }
}
