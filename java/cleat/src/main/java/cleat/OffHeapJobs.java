package cleat;

import cleat.internal.LastChoice;
import cleat.internal.Uses;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import cleat.mem.OffHeapArray;
import java.util.Objects;

/** Sorts and scans of off-heap arrays, where they lie. C refuses arrays that overlap. */
final class OffHeapJobs {
  private OffHeapJobs() {}

  static void sort(Target target, OffHeapArray keys, int type) {
    try (Uses uses = new Uses()) {
      NativeJobs.sortAt(
          target.use(uses), uses.write(keys), keys.length(), type, LastChoice.report());
    }
  }

  static LongArray argsort(Target target, OffHeapArray keys, boolean descending) {
    int type = AnyArray.typeOf(Objects.requireNonNull(keys, "the keys are null"));
    LongArray order = LongArray.allocate(keys.length());
    try (Uses uses = new Uses()) {
      NativeJobs.argsortAt(
          target.use(uses),
          uses.read(keys),
          uses.write(order),
          keys.length(),
          type,
          descending,
          LastChoice.report());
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
    try (Uses uses = new Uses()) {
      NativeJobs.sortByKeyAt(
          target.use(uses),
          uses.write(keys),
          uses.write(payloads),
          count,
          type,
          payloadBytes,
          descending,
          LastChoice.report());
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
    try (Uses uses = new Uses()) {
      NativeJobs.sortSegmentsAt(
          target.use(uses),
          uses.write(keys),
          keys.length(),
          type,
          uses.read(offsets),
          segments,
          AnyArray.typeOf(offsets),
          descending,
          LastChoice.report());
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
    try (Uses uses = new Uses()) {
      NativeJobs.scanAt(
          uses.write(values), values.length(), AnyArray.typeOf(values), operation.code, exclusive);
    }
  }
}
