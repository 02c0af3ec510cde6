package cleat;

import cleat.internal.LastChoice;
import cleat.internal.Span;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import cleat.mem.OffHeapArray;
import java.util.Objects;

/** Sorts and scans of off-heap arrays, where they lie. C refuses arrays that overlap. */
final class OffHeapJobs {
  /** Keeps an array's memory at its address until closed. */
  private record Use(Span span, long address) implements AutoCloseable {
    static Use toRead(OffHeapArray array) {
      Span span = Span.of(array);
      return new Use(span, span.acquire());
    }

    static Use toWrite(OffHeapArray array) {
      Span span = Span.of(array);
      return new Use(span, span.acquireForWrite());
    }

    @Override
    public void close() {
      span.release();
    }
  }

  private OffHeapJobs() {}

  static void sort(Target target, OffHeapArray keys, int type) {
    try (Use at = Use.toWrite(keys)) {
      target.run(
          engine ->
              NativeJobs.sortAt(engine, at.address, keys.length(), type, LastChoice.report()));
    }
  }

  static LongArray argsort(Target target, OffHeapArray keys, boolean descending) {
    int type = AnyArray.typeOf(Objects.requireNonNull(keys, "the keys are null"));
    LongArray order = LongArray.allocate(keys.length());
    try (Use in = Use.toRead(keys);
        Use out = Use.toWrite(order)) {
      target.run(
          engine ->
              NativeJobs.argsortAt(
                  engine,
                  in.address,
                  out.address,
                  keys.length(),
                  type,
                  descending,
                  LastChoice.report()));
      return order;
    } catch (RuntimeException e) {
      order.close();
      throw e;
    }
  }

  static void sortByKey(
      Target target, OffHeapArray keys, OffHeapArray payloads, boolean descending) {
    int type = AnyArray.typeOf(Objects.requireNonNull(keys, "the keys are null"));
    long count = keys.length();
    HeapSorts.checkSameLength(
        count, Objects.requireNonNull(payloads, "the payloads are null").length());
    long payloadBytes = count == 0 ? 1 : payloads.byteSize() / count;
    try (Use first = Use.toWrite(keys);
        Use second = Use.toWrite(payloads)) {
      target.run(
          engine ->
              NativeJobs.sortByKeyAt(
                  engine,
                  first.address,
                  second.address,
                  count,
                  type,
                  payloadBytes,
                  descending,
                  LastChoice.report()));
    }
  }

  static void sortSegments(
      Target target, OffHeapArray keys, OffHeapArray offsets, boolean descending) {
    int type = AnyArray.typeOf(Objects.requireNonNull(keys, "the keys are null"));
    HeapSorts.checkHasOffsets(Objects.requireNonNull(offsets, "the offsets are null").length());
    long segments = offsets.length() - 1;
    // C refuses offsets that decrease, so the two ends bound all.
    checkOffset(offsets, 0, keys.length());
    checkOffset(offsets, segments, keys.length());
    int offsetType = AnyArray.typeOf(offsets);
    try (Use sorted = Use.toWrite(keys);
        Use bounds = Use.toRead(offsets)) {
      target.run(
          engine ->
              NativeJobs.sortSegmentsAt(
                  engine,
                  sorted.address,
                  keys.length(),
                  type,
                  bounds.address,
                  segments,
                  offsetType,
                  descending,
                  LastChoice.report()));
    }
  }

  private static void checkOffset(OffHeapArray offsets, long index, long count) {
    if (!(offsets instanceof IntArray || offsets instanceof LongArray)) {
      throw new IllegalArgumentException("offsets are an IntArray or a LongArray, not " + offsets);
    }
    long offset =
        offsets instanceof IntArray narrow ? narrow.get(index) : ((LongArray) offsets).get(index);
    if (offset < 0 || offset > count) {
      throw new IndexOutOfBoundsException(HeapSorts.outOfBounds(index, offset, count));
    }
  }

  static void scan(OffHeapArray values, Operation operation, boolean exclusive) {
    try (Use at = Use.toWrite(values)) {
      NativeJobs.scanAt(
          at.address, values.length(), AnyArray.typeOf(values), operation.code, exclusive);
    }
  }
}
