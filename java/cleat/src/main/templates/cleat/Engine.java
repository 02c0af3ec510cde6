package cleat;

import cleat.internal.CStrings;
import cleat.internal.EngineAccess;
import cleat.internal.Handle;
import cleat.internal.NativeLibrary;
// #each
import cleat.mem.$Type$Array;
// #end
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;

/**
 * A place where work runs: the host, one device, or {@code auto}, which chooses for each job. Get
 * one from {@link Cleat#open}. It is safe to share between threads.
 *
 * <p>An engine on a device is strict: every job runs there, however small, or fails with a {@link
 * cleat.cl.CLException}. A sort that fails loses no key.
 */
public final class Engine implements AutoCloseable {
  /** What an engine may use. */
  public enum Limit {
    /** Host threads for one job. Default: {@code CLEAT_THREADS}, else all that the process has. */
    THREADS(0),
    /** Device memory held at once. Default: no cap. */
    DEVICE_BYTES(1),
    /** Pinned host memory held at once. Default: 1 GiB. */
    PINNED_BYTES(2);

    /** C's cleat_limit. */
    private final int code;

    Limit(int code) {
      this.code = code;
    }
  }

  static {
    EngineAccess.install(engine -> engine.handle);
  }

  private final Handle handle;
  private final Cleaner.Cleanable closer;
  private final String name;
  private final Target target;

  private Engine(long address) {
    handle = new Handle(address, "the engine", Engine::nativeClose);
    name = CStrings.decode(nativeName(address), 0);
    target = new Target(handle, !name.equals("auto") && !name.equals("host"));
    closer = handle.closeWith(target);
  }

  static Engine open(String selector) {
    byte[] text = CStrings.encode(selector, "the selector");
    NativeLibrary.require();
    return new Engine(nativeOpen(text));
  }

  /** {@code "auto"}, {@code "host"} or the device's name. */
  public String name() {
    return name;
  }

  /** The limit in force; {@link Long#MAX_VALUE} for no cap. */
  public long limit(Limit limit) {
    long address = handle.acquire();
    try {
      return nativeLimit(address, limit.code);
    } finally {
      handle.release();
      Reference.reachabilityFence(target);
    }
  }

  /** Sets a limit for later jobs. A value of 0 restores the default. */
  public void setLimit(Limit limit, long value) {
    if (value < 0) {
      throw new IllegalArgumentException("the limit " + limit + " cannot be negative: " + value);
    }
    long address = handle.acquire();
    try {
      nativeSetLimit(address, limit.code, value);
    } finally {
      handle.release();
      Reference.reachabilityFence(target);
    }
  }

  // #each
  /** As {@link Arrays#sort($type$[])}. */
  public void sort($type$[] a) {
    sort(a, 0, a.length);
  }

  /** As {@link Arrays#sort($type$[], int, int)}, with the same exceptions. */
  public void sort($type$[] a, int fromIndex, int toIndex) {
    handle.checkOpen();
    $Type$Sort.sort(target, a, fromIndex, toIndex);
  }

  /** Sorts an off-heap array or slice without a copy, as {@link Arrays#sort($type$[])} would. */
  public void sort($Type$Array a) {
    target.sort(a, $CODE$);
  }

  // #end

  /**
   * Later calls throw {@link IllegalStateException}. A job that is running on another thread either
   * completes or does the same; the engine's memory is freed after the last. Closing twice is
   * harmless.
   */
  @Override
  public void close() {
    // Of two threads that race here, only one runs the cleaner's action.
    handle.close();
    closer.clean();
  }

  @Override
  public String toString() {
    return "Engine[" + name + "]";
  }

  private static native long nativeOpen(byte[] selector);

  private static native void nativeClose(long engine);

  private static native byte[] nativeName(long engine);

  private static native long nativeLimit(long engine, int limit);

  private static native void nativeSetLimit(long engine, int limit, long value);
}
