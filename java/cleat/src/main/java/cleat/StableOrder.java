package cleat;

/** A merge sort of indices, for where the C library is not used. */
final class StableOrder {
  private static final int MAX_INSERTED = 12;

  private StableOrder() {}

  /** The indices of the ranks from the least up, and of equal ones in their own order. */
  static int[] of(long[] ranks) {
    int[] order = new int[ranks.length];
    sort(ranks, order, new int[ranks.length / 2], 0, ranks.length);
    return order;
  }

  private static void sort(long[] ranks, int[] order, int[] spare, int from, int to) {
    if (to - from <= MAX_INSERTED) {
      for (int i = from; i < to; i++) {
        int place = i;
        for (; place > from && ranks[i] < ranks[order[place - 1]]; place--) {
          order[place] = order[place - 1];
        }
        order[place] = i;
      }
      return;
    }
    int half = (to - from) / 2;
    sort(ranks, order, spare, from, from + half);
    sort(ranks, order, spare, from + half, to);
    System.arraycopy(order, from, spare, 0, half);
    for (int left = 0, right = from + half, out = from; left < half; out++) {
      boolean takesRight = right < to && ranks[order[right]] < ranks[spare[left]];
      order[out] = takesRight ? order[right++] : spare[left++];
    }
  }
}
