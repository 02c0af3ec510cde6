package cleat;

import cleat.internal.LastChoice;
import java.lang.reflect.Array;
import java.util.Objects;

/** The stable and segmented sorts of primitive arrays: in C, or in Java if small or need be. */
final class HeapSorts {
  // Fewer keys do not repay a native call and its copies.
  private static final int MIN_STABLE_KEYS = 20;
  private static final int MIN_SEGMENTED_KEYS = 48;

  private HeapSorts() {}

  static int[] argsort(Target target, Object keys, boolean descending) {
    int count = length(keys, "the keys are null");
    if (suitsC(target, count, MIN_STABLE_KEYS)) {
      int[] order = new int[count];
      int type = AnyArray.typeOf(keys);
      if (target.tryRun(
          engine ->
              NativeJobs.argsort(engine, keys, order, type, descending, LastChoice.report()))) {
        return order;
      }
    }
    return StableOrder.of(AnyArray.ranks(keys, descending));
  }

  static void sortByKey(Target target, Object keys, Object payloads, boolean descending) {
    int count = length(keys, "the keys are null");
    checkSameLength(count, length(payloads, "the payloads are null"));
    checkApart(keys, payloads, "payloads");
    int type = AnyArray.typeOf(keys);
    int payloadType = AnyArray.typeOf(payloads);
    if (suitsC(target, count, MIN_STABLE_KEYS)
        && target.tryRun(
            engine ->
                NativeJobs.sortByKey(
                    engine, keys, payloads, type, payloadType, descending, LastChoice.report()))) {
      return;
    }
    int[] order = StableOrder.of(AnyArray.ranks(keys, descending));
    // Both copies come first, so that a full heap cannot part keys from payloads.
    Object sortedKeys = AnyArray.gather(keys, order);
    Object sortedPayloads = AnyArray.gather(payloads, order);
    System.arraycopy(sortedKeys, 0, keys, 0, count);
    System.arraycopy(sortedPayloads, 0, payloads, 0, count);
  }

  static void sortSegments(Target target, Object keys, int[] offsets, boolean descending) {
    int count = length(keys, "the keys are null");
    checkHasOffsets(length(offsets, "the offsets are null"));
    checkApart(keys, offsets, "offsets");
    checkOffsets(offsets, count);
    int type = AnyArray.typeOf(keys);
    if (suitsC(target, offsets[offsets.length - 1] - offsets[0], MIN_SEGMENTED_KEYS)
        && target.tryRun(
            engine ->
                NativeJobs.sortSegments(
                    engine, keys, offsets, type, descending, LastChoice.report()))) {
      return;
    }
    for (int i = 1; i < offsets.length; i++) {
      AnyArray.sort(keys, offsets[i - 1], offsets[i], descending);
    }
  }

  private static int length(Object array, String ifNull) {
    return Array.getLength(Objects.requireNonNull(array, ifNull));
  }

  /** Records the choice where it is Java. */
  private static boolean suitsC(Target target, int count, int least) {
    target.checkOpen();
    if (target.strict() || count >= least) {
      return true;
    }
    if (count > 1) {
      LastChoice.small();
    }
    return false;
  }

  static void checkSameLength(long keys, long payloads) {
    if (keys != payloads) {
      throw new IllegalArgumentException(
          "there are " + keys + " keys but " + payloads + " payloads; each key needs one");
    }
  }

  static void checkHasOffsets(long offsets) {
    if (offsets == 0) {
      throw new IllegalArgumentException("there are no offsets; n segments need n + 1");
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static void checkApart(Object keys, Object other, String name) {
    if (keys == other) {
      throw new IllegalArgumentException("the keys and the " + name + " are the same array");
    }
  }

  /** The exceptions are those that {@code Arrays.sort} has for the first bad range. */
  private static void checkOffsets(int[] offsets, int count) {
    for (int i = 0; i < offsets.length; i++) {
      if (i > 0 && offsets[i] < offsets[i - 1]) {
        throw new IllegalArgumentException(
            "offsets["
                + i
                + "] is "
                + offsets[i]
                + ", less than the "
                + offsets[i - 1]
                + " before it");
      }
      if (offsets[i] < 0 || offsets[i] > count) {
        throw new ArrayIndexOutOfBoundsException(outOfBounds(i, offsets[i], count));
      }
    }
  }

  static String outOfBounds(long index, long offset, long count) {
    return "offsets[" + index + "] is " + offset + ", out of bounds for " + count + " keys";
  }
}
