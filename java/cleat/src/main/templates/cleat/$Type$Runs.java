package cleat;

import java.util.Arrays;

/** Finds and merges the stretches of a {@code $type$[]} that are in order already. */
final class $Type$Runs {
  private $Type$Runs() {}

  /** Finds the run that starts at {@code from}, reverses it if it descends, and returns its end. */
  static int straighten($type$[] a, int from, int to) {
    int end = from + 1;
    if (end < to && !before(a[from], a[end]) && !before(a[end], a[from])) {
      int equal = Arrays.mismatch(a, from, to - 1, a, end, to);
      end = equal < 0 ? to : end + equal;
    }
    if (end == to || before(a[end - 1], a[end])) {
      return ascentEnd(a, end, to);
    }
    end = descentEnd(a, end, to);
    reverse(a, from, end);
    return end;
  }

  private static int ascentEnd($type$[] a, int start, int to) {
    for (int i = start; i < to; i++) {
      if (before(a[i], a[i - 1])) {
        return i;
      }
    }
    return to;
  }

  private static int descentEnd($type$[] a, int start, int to) {
    for (int i = start; i < to; i++) {
      if (before(a[i - 1], a[i])) {
        return i;
      }
    }
    return to;
  }

  private static void reverse($type$[] a, int from, int to) {
    for (int low = from, high = to - 1; low < high; low++, high--) {
      $type$ key = a[low];
      a[low] = a[high];
      a[high] = key;
    }
  }

  // #if int long float double
  /** Merges the runs between {@code bounds[first]} and {@code bounds[last]}. */
  static void merge($type$[] a, int[] bounds, int first, int last) {
    if (last - first < 2) {
      return;
    }
    // Halving the keys, and not the runs, moves a long run few times.
    int half = (bounds[first] + bounds[last]) >>> 1;
    int split = first + 1;
    while (split + 1 < last && bounds[split + 1] - half < half - bounds[split]) {
      split++;
    }
    merge(a, bounds, first, split);
    merge(a, bounds, split, last);
    mergeTwo(a, bounds[first], bounds[split], bounds[last]);
  }

  private static void mergeTwo($type$[] a, int from, int middle, int to) {
    int out = from;
    while (out < middle && !before(a[middle], a[out])) {
      out++;
    }
    $type$[] left = Arrays.copyOfRange(a, out, middle);
    int taken = 0;
    int right = middle;
    while (taken < left.length && right < to) {
      a[out++] = before(a[right], left[taken]) ? a[right++] : left[taken++];
    }
    System.arraycopy(left, taken, a, out, left.length - taken);
  }

  // #end

  private static boolean before($type$ x, $type$ y) {
    // #if float double
    return !(x > y) && $Box$.compare(x, y) < 0;
    // #else
    return x < y;
    // #end
  }
}
