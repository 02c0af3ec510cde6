// #if int long float double
package cleat;

import static cleat.Order.before;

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

  // These two are unrolled by hand: the JIT does not, once it has seen many short runs.
  private static int ascentEnd($type$[] a, int start, int to) {
    int i = start;
    for ($type$ last = a[i - 1]; i < to - 3; i += 4) {
      $type$ w = a[i];
      $type$ x = a[i + 1];
      $type$ y = a[i + 2];
      $type$ z = a[i + 3];
      if (before(w, last) || before(x, w) || before(y, x) || before(z, y)) {
        break;
      }
      last = z;
    }
    while (i < to && !before(a[i], a[i - 1])) {
      i++;
    }
    return i;
  }

  private static int descentEnd($type$[] a, int start, int to) {
    int i = start;
    for ($type$ last = a[i - 1]; i < to - 3; i += 4) {
      $type$ w = a[i];
      $type$ x = a[i + 1];
      $type$ y = a[i + 2];
      $type$ z = a[i + 3];
      if (before(last, w) || before(w, x) || before(x, y) || before(y, z)) {
        break;
      }
      last = z;
    }
    while (i < to && !before(a[i - 1], a[i])) {
      i++;
    }
    return i;
  }

  private static void reverse($type$[] a, int from, int to) {
    // With one counter, the JIT checks the bounds once.
    int half = (to - from) / 2;
    for (int i = 0; i < half; i++) {
      $type$ key = a[from + i];
      a[from + i] = a[to - 1 - i];
      a[to - 1 - i] = key;
    }
  }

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
}
// #end
