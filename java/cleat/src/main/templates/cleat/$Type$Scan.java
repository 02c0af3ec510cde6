package cleat;

import cleat.mem.$Type$Array;

/**
 * Scans and reductions of a {@code $type$[]}. One pass in Java takes less than a copy to C would.
 */
@SuppressWarnings("cast") // Only the narrow types need their casts.
final class $Type$Scan {
  // #if float double
  private static final $type$ LEAST = $Box$.NEGATIVE_INFINITY;
  private static final $type$ GREATEST = $Box$.POSITIVE_INFINITY;

  // #else
  private static final $type$ LEAST = $Box$.MIN_VALUE;
  private static final $type$ GREATEST = $Box$.MAX_VALUE;

  // #end

  private $Type$Scan() {}

  // Each operation has loops of its own: the JIT makes one that chooses several times slower.

  static void scan($type$[] a, Operation operation, boolean exclusive) {
    switch (operation) {
      case SUM -> scanSums(a, exclusive);
      case MIN -> scanMinima(a, exclusive);
      case MAX -> scanMaxima(a, exclusive);
    }
  }

  static $wide$ reduce($type$[] a, Operation operation) {
    return switch (operation) {
      case SUM -> sum(a);
      case MIN -> min(a);
      case MAX -> max(a);
    };
  }

  static $wide$ reduce($Type$Array a, Operation operation) {
    return switch (operation) {
      case SUM -> a.sum();
      case MIN -> a.length() == 0 ? GREATEST : a.min();
      case MAX -> a.length() == 0 ? LEAST : a.max();
    };
  }

  private static void scanSums($type$[] a, boolean exclusive) {
    $wide$ sum = 0;
    for (int i = 0; i < a.length; i++) {
      $wide$ before = sum;
      sum += a[i];
      a[i] = ($type$) (exclusive ? before : sum);
    }
  }

  private static void scanMinima($type$[] a, boolean exclusive) {
    $type$ least = GREATEST;
    for (int i = 0; i < a.length; i++) {
      $type$ before = least;
      least = ($type$) Math.min(least, a[i]);
      a[i] = exclusive ? before : least;
    }
  }

  private static void scanMaxima($type$[] a, boolean exclusive) {
    $type$ greatest = LEAST;
    for (int i = 0; i < a.length; i++) {
      $type$ before = greatest;
      greatest = ($type$) Math.max(greatest, a[i]);
      a[i] = exclusive ? before : greatest;
    }
  }

  private static $wide$ sum($type$[] a) {
    $wide$ sum = 0;
    for ($type$ element : a) {
      sum += element;
    }
    return sum;
  }

  private static $type$ min($type$[] a) {
    $type$ least = GREATEST;
    for ($type$ element : a) {
      least = ($type$) Math.min(least, element);
    }
    return least;
  }

  private static $type$ max($type$[] a) {
    $type$ greatest = LEAST;
    for ($type$ element : a) {
      greatest = ($type$) Math.max(greatest, element);
    }
    return greatest;
  }
}
