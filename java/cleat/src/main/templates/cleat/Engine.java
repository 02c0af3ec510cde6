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
import cleat.internal.Uses;
import cleat.internal.opencl.Core;
// #each
import cleat.mem.$Type$Array;
// #end
import cleat.mem.OffHeapArray;
import java.util.Arrays;
import java.util.List;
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
  private final String name;
  private final Target target;
  private final @Nullable CLCommandQueue queue;

  private Engine(long address, @Nullable CLCommandQueue queue) {
    this.queue = queue;
    handle = new Handle(address, "the engine", Engine::nativeClose);
    name = CStrings.decode(nativeName(address), 0);
    target = new Target(handle, !name.equals("auto") && !name.equals("host"));
    handle.closeWith(target);
  }

  static Engine open(String selector) {
    byte[] text = CStrings.encode(selector, "the selector");
    NativeLibrary.require();
    return new Engine(nativeOpen(text), null);
  }

  /**
   * An engine on the caller's own queue, which can sort and scan that context's buffers between the
   * caller's kernels. Closing either leaves the other open.
   */
  public static Engine wrap(CLCommandQueue queue) {
    if (Objects.requireNonNull(queue, "the queue is null").isOnDevice()) {
      throw new IllegalArgumentException("only kernels can enqueue on a device queue");
    }
    try (Uses uses = new Uses()) {
      return new Engine(Core.wrapEngine(uses.add(queue)), queue);
    }
  }

  /** {@code "auto"}, {@code "host"} or the device's name. */
  public String name() {
    return name;
  }

  /** The limit in force; {@link Long#MAX_VALUE} for no cap. */
  public long limit(Limit limit) {
    try (Uses uses = new Uses()) {
      return nativeLimit(target.use(uses), limit.code);
    }
  }

  /** Sets a limit for later jobs. A value of 0 restores the default. */
  public void setLimit(Limit limit, long value) {
    if (value < 0) {
      throw new IllegalArgumentException("the limit " + limit + " cannot be negative: " + value);
    }
    try (Uses uses = new Uses()) {
      nativeSetLimit(target.use(uses), limit.code, value);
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
    $Type$Sort.sort(target, a);
  }

  // #end

  // #each
  /** As {@link Cleat#argsort($type$[])}. */
  public int[] argsort($type$[] keys) {
    return argsort(keys, false);
  }

  /**
   * As {@link #argsort($type$[])}, in either direction. NaNs stay last, and equal keys in order.
   */
  public int[] argsort($type$[] keys, boolean descending) {
    return HeapSorts.argsort(target, keys, descending);
  }

  // #each int long float double
  /** As {@link Cleat#sortByKey($outer$[], $type$[])}. */
  public void sortByKey($outer$[] keys, $type$[] payloads) {
    sortByKey(keys, payloads, false);
  }

  /**
   * As {@link #sortByKey($outer$[], $type$[])}, in either direction. NaNs stay last, and equal keys
   * in order.
   */
  public void sortByKey($outer$[] keys, $type$[] payloads, boolean descending) {
    HeapSorts.sortByKey(target, keys, payloads, descending);
  }

  // #end

  /** As {@link Cleat#sortSegments($type$[], int[])}. */
  public void sortSegments($type$[] keys, int[] offsets) {
    sortSegments(keys, offsets, false);
  }

  /** As {@link #sortSegments($type$[], int[])}, in either direction. NaNs stay last. */
  public void sortSegments($type$[] keys, int[] offsets, boolean descending) {
    HeapSorts.sortSegments(target, keys, offsets, descending);
  }

  // #end

  /** As {@link Cleat#argsort(OffHeapArray)}. */
  public LongArray argsort(OffHeapArray keys) {
    return argsort(keys, false);
  }

  /**
   * As {@link #argsort(OffHeapArray)}, in either direction. NaNs stay last, and equal keys in
   * order.
   */
  public LongArray argsort(OffHeapArray keys, boolean descending) {
    return OffHeapJobs.argsort(target, keys, descending);
  }

  /** As {@link Cleat#sortByKey(OffHeapArray, OffHeapArray)}. */
  public void sortByKey(OffHeapArray keys, OffHeapArray payloads) {
    sortByKey(keys, payloads, false);
  }

  /**
   * As {@link #sortByKey(OffHeapArray, OffHeapArray)}, in either direction. NaNs stay last, and
   * equal keys in order.
   */
  public void sortByKey(OffHeapArray keys, OffHeapArray payloads, boolean descending) {
    OffHeapJobs.sortByKey(target, keys, payloads, descending);
  }

  /** As {@link Cleat#sortSegments(OffHeapArray, OffHeapArray)}. */
  public void sortSegments(OffHeapArray keys, OffHeapArray offsets) {
    sortSegments(keys, offsets, false);
  }

  /** As {@link #sortSegments(OffHeapArray, OffHeapArray)}, in either direction. NaNs stay last. */
  public void sortSegments(OffHeapArray keys, OffHeapArray offsets, boolean descending) {
    OffHeapJobs.sortSegments(target, keys, offsets, descending);
  }

  /**
   * Enqueues an ascending sort of all the keys in a buffer, in place. It does not wait, but later
   * commands of an in-order queue see the result. The engine must be from {@link #wrap}.
   */
  public void sort(CLBuffer keys, KeyType type) {
    CLEvent sorted = enqueueSort(keys, type);
    CLAccess.forget(Objects.requireNonNull(queue), sorted);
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
    checkHolds(keys, first, count, type.byteSize());
    return enqueue(
        List.of(keys),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueSort(
                engine, raw[0], first, count, type.code(), descending, waitCount, waits));
  }

  /**
   * Enqueues a stable argsort of a buffer's first {@code count} keys, as {@link #enqueueSort} does
   * a sort.
   *
   * @param indexType {@code I32}, {@code U32}, {@code I64} or {@code U64}
   */
  public CLEvent enqueueArgsort(
      CLBuffer keys,
      KeyType type,
      CLBuffer indices,
      KeyType indexType,
      long count,
      boolean descending,
      CLWaitable... after) {
    checkHolds(keys, 0, count, type.byteSize());
    checkHolds(indices, 0, count, indexType.byteSize());
    return enqueue(
        List.of(keys, indices),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueArgsort(
                engine,
                raw[0],
                raw[1],
                count,
                type.code(),
                indexType.code(),
                descending,
                waitCount,
                waits));
  }

  /**
   * Enqueues a stable sort of a buffer's first {@code count} keys, and of their payloads of any
   * size with them.
   */
  public CLEvent enqueueSortByKey(
      CLBuffer keys,
      KeyType type,
      CLBuffer payloads,
      int payloadBytes,
      long count,
      boolean descending,
      CLWaitable... after) {
    if (payloadBytes < 1) {
      throw new IllegalArgumentException("a payload cannot have " + payloadBytes + " bytes");
    }
    checkHolds(keys, 0, count, type.byteSize());
    checkHolds(payloads, 0, count, payloadBytes);
    return enqueue(
        List.of(keys, payloads),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueSortByKey(
                engine,
                raw[0],
                raw[1],
                count,
                type.code(),
                payloadBytes,
                descending,
                waitCount,
                waits));
  }

  /**
   * Enqueues a sort of each of a buffer's segments. Only the device sees the offsets, so it checks
   * them, and if one is bad it moves no key; the event completes all the same.
   *
   * @param offsets {@code segments + 1} of {@code I32}, {@code U32}, {@code I64} or {@code U64}
   * @param verdict unless null, it receives a {@code long}: 0 if the keys were sorted, else 1 + the
   *     index of the first bad offset
   */
  public CLEvent enqueueSortSegments(
      CLBuffer keys,
      KeyType type,
      CLBuffer offsets,
      KeyType offsetType,
      long segments,
      boolean descending,
      @Nullable CLBuffer verdict,
      CLWaitable... after) {
    long count = Objects.requireNonNull(keys, "the buffer is null").byteSize() / type.byteSize();
    checkHolds(offsets, 1, segments, offsetType.byteSize());
    return enqueue(
        verdict == null ? List.of(keys, offsets) : List.of(keys, offsets, verdict),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueSortSegments(
                engine,
                raw[0],
                count,
                type.code(),
                raw[1],
                segments,
                offsetType.code(),
                descending,
                verdict == null ? 0 : raw[2],
                waitCount,
                waits));
  }

  /**
   * Enqueues a scan of a buffer's first {@code count} elements into {@code out}, which may be
   * {@code in}.
   */
  public CLEvent enqueueScan(
      CLBuffer in,
      KeyType type,
      CLBuffer out,
      long count,
      Operation operation,
      boolean exclusive,
      CLWaitable... after) {
    checkHolds(in, 0, count, type.byteSize());
    checkHolds(out, 0, count, type.byteSize());
    int code = operation.code;
    return enqueue(
        List.of(in, out),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueScan(
                engine, raw[0], raw[1], count, type.code(), code, exclusive, waitCount, waits));
  }

  /**
   * Enqueues a reduction of a buffer's first {@code count} elements.
   *
   * @param result receives a sum as a {@code long} or a {@code double}, and a minimum or maximum as
   *     one element
   */
  public CLEvent enqueueReduce(
      CLBuffer in,
      KeyType type,
      CLBuffer result,
      long count,
      Operation operation,
      CLWaitable... after) {
    checkHolds(in, 0, count, type.byteSize());
    checkHolds(result, 0, 1, operation == Operation.SUM ? Long.BYTES : type.byteSize());
    int code = operation.code;
    return enqueue(
        List.of(in, result),
        after,
        (engine, raw, waitCount, waits) ->
            NativeJobs.enqueueReduce(
                engine, raw[0], raw[1], count, type.code(), code, waitCount, waits));
  }

  private static void checkHolds(CLBuffer buffer, long first, long count, int itemBytes) {
    long held = Objects.requireNonNull(buffer, "the buffer is null").byteSize() / itemBytes;
    Objects.checkFromIndexSize(first, count, held);
  }

  private CLEvent enqueue(List<CLBuffer> buffers, CLWaitable[] after, CLAccess.BufferJob job) {
    if (queue == null) {
      throw new IllegalStateException("only an engine from Engine.wrap can work on a buffer");
    }
    try (Uses uses = new Uses()) {
      return CLAccess.enqueue(queue, target.use(uses), buffers, after, job);
    }
  }

  /**
   * Later calls throw {@link IllegalStateException}. A job that is running on another thread either
   * completes or does the same; the engine's memory is freed after the last. Closing twice is
   * harmless.
   */
  @Override
  public void close() {
    handle.close();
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
