package cleat.internal.opencl;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks, in order, on a daemon thread. Another thread joins only when a callback
 * blocks, as it may be waiting for one behind it. Idle threads end.
 */
public final class UserCode {
  private static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long LINGER_MS = 200;

  private static final Queue<Runnable> TASKS = new ArrayDeque<>();
  private static int workers;
  private static int idleWorkers;
  private static long lastProgress;

  private UserCode() {}

  /** What the task throws goes to the thread's uncaught-exception handler. */
  public static void execute(Runnable task) {
    synchronized (TASKS) {
      if (TASKS.isEmpty()) {
        lastProgress = System.nanoTime();
      }
      TASKS.add(task);
      if (workers == 0) {
        addWorker();
      }
      TASKS.notifyAll();
    }
    Callbacks.startFetching();
  }

  /** Adds a thread if the queue is stuck. Returns whether any task is waiting. */
  static boolean relieve() {
    synchronized (TASKS) {
      if (!TASKS.isEmpty() && idleWorkers == 0 && System.nanoTime() - lastProgress > STUCK_NANOS) {
        addWorker();
      }
      return !TASKS.isEmpty();
    }
  }

  static boolean isDrained() {
    synchronized (TASKS) {
      return TASKS.isEmpty();
    }
  }

  private static void addWorker() {
    startDaemon("cleat-callbacks", UserCode::work);
    workers++;
    lastProgress = System.nanoTime();
  }

  private static void work() {
    for (Runnable task; (task = next()) != null; ) {
      runGuarded(task);
    }
  }

  /** Null ends the thread. At most one waits, so that order returns once nothing blocks. */
  private static @Nullable Runnable next() {
    synchronized (TASKS) {
      Thread.interrupted();
      if (TASKS.isEmpty() && idleWorkers == 0) {
        idleWorkers++;
        try {
          TASKS.wait(LINGER_MS);
        } catch (InterruptedException e) {
          // Only cuts the lingering short.
        }
        idleWorkers--;
      }
      lastProgress = System.nanoTime();
      workers -= TASKS.isEmpty() ? 1 : 0;
      return TASKS.poll();
    }
  }

  /** Runs a task on this thread, which survives whatever it throws. */
  public static void runGuarded(Runnable task) {
    try {
      task.run();
    } catch (Throwable thrown) {
      Thread thread = Thread.currentThread();
      try {
        thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
      } catch (RuntimeException | Error ignored) {
        // The JVM, too, ignores what a handler throws.
      }
    }
  }

  public static Thread startDaemon(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
