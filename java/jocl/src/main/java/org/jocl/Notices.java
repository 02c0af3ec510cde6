package org.jocl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Callbacks.Mode;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;

/**
 * A program's callbacks. They run on Cleat's thread, where JOCL's often run within the call that
 * causes them. So such a call waits for them, but not for long: a callback may need a lock that the
 * caller holds.
 */
@NullMarked
final class Notices {
  private static final long PATIENCE_MS = 100;

  private static final ThreadLocal<Boolean> IN_CALLBACK = new ThreadLocal<>();

  private Notices() {}

  /** Runs a program's callback, whose own calls must not wait for the ones behind it. */
  static void run(Runnable callback) {
    IN_CALLBACK.set(true);
    try {
      callback.run();
    } finally {
      IN_CALLBACK.remove();
    }
  }

  /** As {@link Callbacks#register}, for a handler that {@link #run} is to run. */
  static long register(Mode mode, Callbacks.Handler handler) {
    return Callbacks.register(mode, (a, b, c) -> run(() -> handler.fired(a, b, c)));
  }

  /** Callbacks run in order, so this posts one of its own, as a driver would, and awaits that. */
  static void drain() {
    if (IN_CALLBACK.get() != null) {
      return;
    }
    CountDownLatch reached = new CountDownLatch(1);
    callC(Callbacks.OBJECT, 0, Callbacks.register(Mode.ONCE, (a, b, c) -> reached.countDown()));
    try {
      boolean unused = reached.await(PATIENCE_MS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Calls a C function of integers and pointers. */
  static long callC(long function, long... arguments) {
    try (Scratch scratch = Scratch.open()) {
      return Shortcuts.call(
          function, scratch.longs(Arrays.copyOf(arguments, Shortcuts.CALL_WORDS)));
    }
  }
}
