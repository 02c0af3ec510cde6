package cleat;

import cleat.internal.LastChoice;
import java.util.Arrays;

/** Sorts a {@code $type$[]} in whichever of Java and C is faster for its length and its order. */
final class $Type$Sort {
  /** Shorter ranges do not repay a native call and two copies. */
  // #if byte
  private static final int MIN_NATIVE_KEYS = 4096;

  // #else
  private static final int MIN_NATIVE_KEYS = 256;

  // #end

  // #if int long float double
  /** Each doubling of the runs costs a merge one more pass, and soon sorting afresh is faster. */
  private static final int MAX_RUNS = 2 * $Box$.BYTES;

  private static final int MIN_FIRST_RUN_KEYS = 16;

  // #end

  private $Type$Sort() {}

  static void sort(Target target, $type$[] a, int from, int to) {
    if (to > a.length || from < 0 || from > to) {
      // Throws, and so our exceptions are the JDK's to the letter.
      Arrays.sort(a, from, to);
    } else if (target.strict()) {
      sortUnordered(target, a, from, to);
    } else if (to - from < MIN_NATIVE_KEYS) {
      LastChoice.small();
      if (to - from > 1) {
        Arrays.sort(a, from, to);
      }
    } else {
      sortLong(target, a, from, to);
    }
  }

  /**
   * Looks for runs before any copy is made. Most input shows within a few keys that it has none.
   */
  private static void sortLong(Target target, $type$[] a, int from, int to) {
    int end = $Type$Runs.straighten(a, from, to);
    if (end == to) {
      LastChoice.inJava("the keys were in order, or in reverse order");
      // #if int long float double
    } else if (end - from >= MIN_FIRST_RUN_KEYS && tryMerge(target, a, from, end, to)) {
      LastChoice.inJava("the keys were a few long runs, which were merged");
      // #end
    } else {
      sortUnordered(target, a, from, to);
    }
  }

  // #if int long float double
  /** Sorts a range that is a few runs, the first of which is known, and at most a short tail. */
  private static boolean tryMerge(Target target, $type$[] a, int from, int firstEnd, int to) {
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

  // #end

  private static void sortUnordered(Target target, $type$[] a, int from, int to) {
    if (!target.trySort(a, from, to, $CODE$)) {
      Arrays.sort(a, from, to);
    }
  }
}
