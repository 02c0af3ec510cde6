package cleat;

import cleat.mem.$Type$Array;

/**
 * Scans and reductions of a {@code $type$[]}. One pass in Java takes less than a copy to C would.
 */
final class $Type$Scan {
  // #if float double
  private static final $type$ LEAST = $Box$.NEGATIVE_INFINITY;
  private static final $type$ GREATEST = $Box$.POSITIVE_INFINITY;

  // #else
  private static final $type$ LEAST = $Box$.MIN_VALUE;
  private static final $type$ GREATEST = $Box$.MAX_VALUE;

  // #end

  private $Type$Scan() {}

  @SuppressWarnings("cast") // Needed for the narrow types.
  static void scan($type$[] a, Operation operation, boolean exclusive) {
    $wide$ total = identity(operation);
    for (int i = 0; i < a.length; i++) {
      $wide$ before = total;
      total = combine(operation, total, a[i]);
      a[i] = ($type$) (exclusive ? before : total);
    }
  }

  static $wide$ reduce($type$[] a, Operation operation) {
    $wide$ total = identity(operation);
    for ($type$ element : a) {
      total = combine(operation, total, element);
    }
    return total;
  }

  static $wide$ reduce($Type$Array a, Operation operation) {
    return switch (a.length() == 0 ? Operation.SUM : operation) {
      case SUM -> identity(operation) + a.sum();
      case MIN -> a.min();
      case MAX -> a.max();
    };
  }

  private static $wide$ identity(Operation operation) {
    return switch (operation) {
      case SUM -> 0;
      case MIN -> GREATEST;
      case MAX -> LEAST;
    };
  }

  /** Tests that the JIT moves out of a loop, as it would not a switch. */
  private static $wide$ combine(Operation operation, $wide$ total, $wide$ element) {
    if (operation == Operation.SUM) {
      return total + element;
    }
    return operation == Operation.MIN ? Math.min(total, element) : Math.max(total, element);
  }
}
