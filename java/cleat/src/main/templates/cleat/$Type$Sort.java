package cleat;

import static cleat.Order.before;

import cleat.internal.LastChoice;
import java.util.Arrays;

/** Sorts a {@code $type$[]} in whichever of Java and C is faster for its length and its order. */
final class $Type$Sort {
  /** If so few keys are in order, reaching the JDK's insertion sort is most of its time. */
  private static final int MAX_TINY_KEYS = 16;

  // Shorter ranges do not repay a native call and two copies.
  // #if byte
  // The JDK counts bytes as fast as one thread can, so only several threads gain on it.
  private static final int MIN_NATIVE_KEYS = 1 << 24;
  // #else
  private static final int MIN_NATIVE_KEYS = 256;

  // #end

  // #if int long float double
  /** Each doubling of the runs costs a merge one more pass, and soon sorting afresh is faster. */
  private static final int MAX_RUNS = 2 * $Box$.BYTES;

  private static final int MIN_FIRST_RUN_KEYS = 16;

  /** From 22 on the JDK partitions with vectors, and few values take it few passes. */
  private static final int MAX_FEW_VALUED_KEYS = Runtime.version().feature() >= 22 ? 8192 : 0;

  private static final int SAMPLE_KEYS = 8;

  // #end

  private $Type$Sort() {}

  static void sort(Target target, $type$[] a, int from, int to) {
    if (to > a.length || from < 0 || from > to) {
      // Throws, and so our exceptions are the JDK's to the letter.
      Arrays.sort(a, from, to);
    } else if (target.strict()) {
      sortNatively(target, a, from, to);
    } else if (to - from >= MIN_NATIVE_KEYS) {
      sortLong(target, a, from, to);
    } else if (to - from > 3) {
      LastChoice.small();
      if (to - from > MAX_TINY_KEYS || !isAscending(a, from, to)) {
        Arrays.sort(a, from, to);
      }
    } else if (to - from > 1) {
      // This saves on the JDK's loops what it costs to record the choice.
      LastChoice.small();
      orderPair(a, from);
      if (to - from == 3 && orderPair(a, from + 1)) {
        orderPair(a, from);
      }
    }
  }

  private static boolean isAscending($type$[] a, int from, int to) {
    int i = from + 1;
    while (i < to && !before(a[i], a[i - 1])) {
      i++;
    }
    return i == to;
  }

  /** Returns whether it had to swap the two. */
  private static boolean orderPair($type$[] a, int at) {
    $type$ first = a[at];
    $type$ second = a[at + 1];
    boolean swap = before(second, first);
    if (swap) {
      a[at] = second;
      a[at + 1] = first;
    }
    return swap;
  }

  private static void sortLong(Target target, $type$[] a, int from, int to) {
    // #if int long float double
    if (tryMerge(target, a, from, to)) {
      LastChoice.inJava("the keys were in order, in reverse order, or a few such runs");
      return;
    }
    if (to - from <= MAX_FEW_VALUED_KEYS && seemsFewValued(a, from, to)) {
      LastChoice.small();
      Arrays.sort(a, from, to);
      return;
    }
    // #end
    sortNatively(target, a, from, to);
  }

  // #if int long float double
  /**
   * Sorts a range that is a few runs and at most a short tail, with no copy to native memory. Most
   * other input shows within a few keys that it is not.
   */
  private static boolean tryMerge(Target target, $type$[] a, int from, int to) {
    int firstEnd = $Type$Runs.straighten(a, from, to);
    if (firstEnd == to || firstEnd - from < MIN_FIRST_RUN_KEYS) {
      return firstEnd == to;
    }
    int[] bounds = new int[MAX_RUNS + 2];
    bounds[0] = from;
    bounds[1] = firstEnd;
    int runs = 1;
    for (; bounds[runs] < to && runs < MAX_RUNS; runs++) {
      bounds[runs + 1] = $Type$Runs.straighten(a, bounds[runs], to);
    }
    if (bounds[runs] < to) {
      if (to - bounds[runs] > (to - from) / 4) {
        return false;
      }
      sort(target, a, bounds[runs], to);
      bounds[++runs] = to;
    }
    $Type$Runs.merge(a, bounds, 0, runs);
    return true;
  }

  /** Counts the values of a sample by their hashes, which takes no branch that could be missed. */
  private static boolean seemsFewValued($type$[] a, int from, int to) {
    int stride = (to - from) / SAMPLE_KEYS;
    long hashes = 0;
    for (int i = 0; i < SAMPLE_KEYS; i++) {
      hashes |= 1L << (($Box$.hashCode(a[from + i * stride]) * 0x9e3779b9) >>> 26);
    }
    return Long.bitCount(hashes) <= SAMPLE_KEYS / 2;
  }

  // #end

  private static void sortNatively(Target target, $type$[] a, int from, int to) {
    if (!target.trySort(a, from, to, $CODE$)) {
      Arrays.sort(a, from, to);
    }
  }
}
