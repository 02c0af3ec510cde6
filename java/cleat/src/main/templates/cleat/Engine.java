package cleat;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLEvent;
import cleat.cl.CLWaitable;
import cleat.internal.CLAccess;
import cleat.internal.CStrings;
import cleat.internal.EngineAccess;
import cleat.internal.Handle;
import cleat.internal.NativeLibrary;
import cleat.internal.opencl.Core;
// #each
import cleat.mem.$Type$Array;
// #end
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
  private final @Nullable CLCommandQueue queue;

  private Engine(long address, @Nullable CLCommandQueue queue) {
    this.queue = queue;
    handle = new Handle(address, "the engine", Engine::nativeClose);
    name = CStrings.decode(nativeName(address), 0);
    target = new Target(handle, !name.equals("auto") && !name.equals("host"));
    closer = handle.closeWith(target);
  }

  static Engine open(String selector) {
    byte[] text = CStrings.encode(selector, "the selector");
    NativeLibrary.require();
    return new Engine(nativeOpen(text), null);
  }

  /**
   * An engine on the caller's own queue, which can sort that context's buffers between the caller's
   * kernels. Closing either leaves the other open.
   */
  public static Engine wrap(CLCommandQueue queue) {
    Handle uses = CLAccess.handle(queue);
    if (queue.isOnDevice()) {
      throw new IllegalArgumentException("only kernels can enqueue on a device queue");
    }
    long address = uses.acquire();
    try {
      return new Engine(Core.wrapEngine(address), queue);
    } finally {
      uses.release();
    }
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
   * Enqueues an ascending sort of all the keys in a buffer, in place. It does not wait, but later
   * commands of an in-order queue see the result. The engine must be from {@link #wrap}.
   */
  public void sort(CLBuffer keys, KeyType type) {
    enqueueSort(keys, type).close();
  }

  /** As {@link #sort(CLBuffer, KeyType)}, with an event, after the given ones. */
  public CLEvent enqueueSort(CLBuffer keys, KeyType type, CLWaitable... after) {
    long bytes = Objects.requireNonNull(keys, "the buffer is null").byteSize();
    if (bytes % type.byteSize() != 0) {
      throw new IllegalArgumentException(
          "a buffer of " + bytes + " bytes does not hold whole keys of " + type);
    }
    return enqueueSort(keys, type, 0, bytes / type.byteSize(), false, after);
  }

  /**
   * Enqueues a sort of {@code count} keys, from the key at index {@code first}. Floats order as in
   * {@link Arrays#sort(float[])}, and NaNs stay last when descending. If the event fails, the range
   * is undefined.
   */
  public CLEvent enqueueSort(
      CLBuffer keys,
      KeyType type,
      long first,
      long count,
      boolean descending,
      CLWaitable... after) {
    Objects.checkFromIndexSize(
        first,
        count,
        Objects.requireNonNull(keys, "the buffer is null").byteSize() / type.byteSize());
    if (queue == null) {
      throw new IllegalStateException("only an engine from Engine.wrap can sort a buffer");
    }
    @SuppressWarnings("EnumOrdinal") // KeyType is in the order of cleat_type.
    int code = type.ordinal();
    int flags = descending ? 1 : 0;
    long address = handle.acquire();
    try {
      return CLAccess.enqueue(
          queue,
          address,
          keys,
          after,
          (engine, buffer, waitCount, waits) ->
              Core.sort(engine, buffer, first, count, code, flags, waitCount, waits));
    } finally {
      handle.release();
      Reference.reachabilityFence(target);
    }
  }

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
