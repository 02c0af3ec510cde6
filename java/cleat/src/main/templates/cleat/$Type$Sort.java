package cleat;

import cleat.internal.LastChoice;
import cleat.mem.$Type$Array;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Sorts a {@code $type$[]} in whichever of Java and C is faster for its length and its order. */
final class $Type$Sort {
  /** For so few keys, skipping the JDK's dispatch pays for recording the choice. */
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
  private static final boolean JDK_HAS_VECTORS = Runtime.version().feature() >= 22;

  private static final int MAX_FEW_VALUED_KEYS = 8192;
  private static final int MAX_TWO_VALUED_KEYS = 1 << 22;

  // #end

  // #if short char
  /** Past this, C finds that keys are in order sooner than Java, copies included. */
  private static final int MAX_SCANNED_KEYS = 1024;

  // #end

  private $Type$Sort() {}

  /** Short enough for the JIT to inline, so that an array of no keys or one costs no call. */
  static void sort(Target target, $type$[] a) {
    if (a.length > 1 || target.strict()) {
      sortValid(target, a, 0, a.length);
    }
  }

  static void sort(Target target, $type$[] a, int from, int to) {
    if (to > a.length || from < 0 || from > to) {
      // Throws, and so our exceptions are the JDK's to the letter.
      Arrays.sort(a, from, to);
    } else if (to - from > 1 || target.strict()) {
      sortValid(target, a, from, to);
    }
  }

  /** Were this call in {@link Cleat}, verifying that class would load every class of array. */
  static void sort(Target target, $Type$Array a) {
    OffHeapJobs.sort(target, a, $CODE$);
  }

  private static void sortValid(Target target, $type$[] a, int from, int to) {
    if (target.strict()) {
      sortNatively(target, a, from, to);
    } else if (to - from >= MIN_NATIVE_KEYS) {
      sortLong(target, a, from, to);
    } else {
      LastChoice.small();
      if (to - from > MAX_TINY_KEYS || !tryInsertion(a, from, to)) {
        Arrays.sort(a, from, to);
      }
    }
  }

  /** Gives up, with every key still there, at one that {@code <} does not order. */
  private static boolean tryInsertion($type$[] a, int from, int to) {
    for (int i = from; i < to; i++) {
      $type$ key = a[i];
      // #if float double
      if (!Order.isOrdinary(key)) {
        return false;
      }
      // #end
      int place = i;
      if (place > from && key < a[place - 1]) {
        do {
          a[place] = a[place - 1];
        } while (--place > from && key < a[place - 1]);
        a[place] = key;
      }
    }
    return true;
  }

  // #if short char
  private static boolean isAscending($type$[] a, int from, int to) {
    int i = from + 1;
    while (i < to && a[i - 1] <= a[i]) {
      i++;
    }
    return i == to;
  }

  // #end

  private static void sortLong(Target target, $type$[] a, int from, int to) {
    // #if int long float double
    if (tryMerge(target, a, from, to)) {
      LastChoice.inJava("the keys were in order, in reverse order, or a few such runs");
      return;
    }
    if (JDK_HAS_VECTORS && suitsTheJdk(a, from, to)) {
      LastChoice.inJava("the keys have so few values that the JDK's vector sort is sooner");
      Arrays.sort(a, from, to);
      return;
    }
    // #end
    // #if short char
    if (to - from <= MAX_SCANNED_KEYS && isAscending(a, from, to)) {
      LastChoice.small();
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
      sortValid(target, a, bounds[runs], to);
      bounds[++runs] = to;
    }
    $Type$Runs.merge(a, bounds, 0, runs);
    return true;
  }

  private static boolean suitsTheJdk($type$[] a, int from, int to) {
    return to - from <= MAX_FEW_VALUED_KEYS
        ? valuesInSample(a, from, to, 8) <= 4
        : to - from <= MAX_TWO_VALUED_KEYS && valuesInSample(a, from, to, 61) <= 2;
  }

  /** Counts them by their hashes, which takes no branch that could be missed. */
  private static int valuesInSample($type$[] a, int from, int to, int sampleKeys) {
    int stride = (to - from) / sampleKeys;
    long hashes = 0;
    for (int i = 0; i < sampleKeys; i++) {
      hashes |= 1L << (($Box$.hashCode(a[from + i * stride]) * 0x9e3779b9) >>> 26);
    }
    return Long.bitCount(hashes);
  }

  // #end

  private static void sortNatively(Target target, $type$[] a, int from, int to) {
    // A program's first lambda costs it some 15 ms.
    LongConsumer sort =
        new LongConsumer() {
          @Override
          public void accept(long engine) {
            NativeJobs.sort(engine, a, from, to - from, $CODE$, LastChoice.report());
          }
        };
    if (!target.tryRun(sort)) {
      Arrays.sort(a, from, to);
    }
  }
}
