package cleat.internal.opencl;

import cleat.internal.NativeLibrary;
import cleat.internal.Platform;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Carries a driver's callbacks into Java. Pass the driver one of the functions here, and a token
 * from {@link #register} as its user data.
 *
 * <p>The driver's thread only leaves a notice. One daemon thread fetches them all; it ends when no
 * handler is registered, so that the class loader can be dropped.
 */
public final class Callbacks {
  /** Takes the three values that each function documents. Pointers last until it returns. */
  public interface Handler {
    void fired(long a, long b, long c);
  }

  /** Where a handler runs, and how often. */
  public enum Mode {
    /** Once, as {@link UserCode}. */
    ONCE,
    /** Once, as {@link UserCode}, while the driver's thread waits. */
    AWAITED,
    /** As {@link UserCode}, until it is cancelled. */
    REPEATED,
    /** As {@link UserCode}, while the driver's thread waits, until it is cancelled. */
    AWAITED_REPEATED,
    /** Once, on the fetching thread. It must neither run user code nor wait for a device. */
    INTERNAL
  }

  static {
    NativeLibrary.isAvailable();
  }

  // Each class loader has a range of tokens, which tells its notices from those of others. A token
  // is a pointer to the driver.
  private static final long TOKENS = 1L << (Platform.IS_32_BIT ? 21 : 40);
  private static final long FIRST_TOKEN = reserveTokens(TOKENS);

  /** For clSetEventCallback: the event and its status. */
  public static final long EVENT = function(0);

  /** For builds and destructors: the program, memory object or context. */
  public static final long OBJECT = function(1);

  /** For clCreateContext: the text, the private detail and its size. */
  public static final long CONTEXT_ERROR = function(2);

  /** For clEnqueueSVMFree, {@link Mode#AWAITED}: the queue, the count and the pointers. */
  public static final long SVM_FREE = function(3);

  /** For a native kernel, {@link Mode#AWAITED}: its arguments, which start with the token. */
  public static final long NATIVE_KERNEL = function(4);

  private static final int AWAITED_BIT = 1;
  private static final int POLL_MS = 20;
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private record Entry(Mode mode, Handler handler) {}

  private static final Map<Long, Entry> ENTRIES = new HashMap<>();

  private static long lastToken;
  private static boolean fetching;

  private Callbacks() {}

  /** Returns the token. Cancel it if the driver refuses the callback. */
  public static long register(Mode mode, Handler handler) {
    synchronized (ENTRIES) {
      if (ENTRIES.size() >= TOKENS / 4) {
        throw new IllegalStateException(ENTRIES.size() + " callbacks are pending already");
      }
      startFetching();
      boolean awaited = mode == Mode.AWAITED || mode == Mode.AWAITED_REPEATED;
      long token;
      do {
        lastToken = (lastToken + 2) % TOKENS;
        token = (FIRST_TOKEN + lastToken) | (awaited ? AWAITED_BIT : 0);
      } while (ENTRIES.containsKey(token));
      ENTRIES.put(token, new Entry(mode, handler));
      return token;
    }
  }

  /** Later notices for the token are dropped. Returns false if it had fired or was cancelled. */
  public static boolean cancel(long token) {
    synchronized (ENTRIES) {
      return ENTRIES.remove(token) != null;
    }
  }

  /** The fetching thread also watches over {@link UserCode}. */
  static void startFetching() {
    synchronized (ENTRIES) {
      if (!fetching) {
        UserCode.startDaemon("cleat-events", Callbacks::fetch);
        fetching = true;
      }
    }
  }

  private static void fetch() {
    long lastBusy = System.nanoTime();
    while (true) {
      long notice = nextNotice(FIRST_TOKEN, TOKENS, POLL_MS);
      if (notice != 0) {
        UserCode.runGuarded(() -> deliver(notice));
      }
      boolean waiting = UserCode.relieve();
      synchronized (ENTRIES) {
        if (notice != 0 || waiting || !ENTRIES.isEmpty()) {
          lastBusy = System.nanoTime();
        } else if (System.nanoTime() - lastBusy > LINGER_NANOS && UserCode.isDrained()) {
          fetching = false;
          return;
        }
      }
    }
  }

  private static void deliver(long notice) {
    long token = Memory.getLong(notice);
    Entry entry;
    synchronized (ENTRIES) {
      entry = ENTRIES.get(token);
      if (entry != null && entry.mode != Mode.REPEATED && entry.mode != Mode.AWAITED_REPEATED) {
        ENTRIES.remove(token);
      }
    }
    if (entry == null) {
      dismiss(notice);
    } else if (entry.mode == Mode.INTERNAL) {
      fire(entry.handler, notice);
    } else {
      UserCode.execute(() -> fire(entry.handler, notice));
    }
  }

  private static void fire(Handler handler, long notice) {
    try {
      handler.fired(
          Memory.getLong(notice + 8), Memory.getLong(notice + 16), Memory.getLong(notice + 24));
    } finally {
      dismiss(notice);
    }
  }

  private static native long reserveTokens(long count);

  private static native long function(int index);

  /** The oldest notice: a token and three values. 0 if none comes in time. */
  private static native long nextNotice(long firstToken, long count, int timeoutMs);

  /** Frees a notice, or lets the driver's thread go on. */
  private static native void dismiss(long notice);
}
