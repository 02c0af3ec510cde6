package cleat.bench;

import java.util.Locale;
import java.util.SplittableRandom;

/** The orders of input that a drop-in for {@code Arrays.sort} must not lose on. */
enum Shape {
  RANDOM,
  SORTED,
  REVERSED,
  ALL_EQUAL,
  TWO_VALUES,
  SIXTEEN_VALUES,
  ORGAN_PIPE,
  FOUR_RUNS,
  SORTED_WITH_TAIL;

  /** Keys in this shape that fit a signed integer of {@code bits} bits. */
  long[] keys(int count, int bits, SplittableRandom random) {
    long[] keys = new long[count];
    int shift = Long.SIZE - bits;
    for (int i = 0; i < count; i++) {
      keys[i] = key(i, count, random) >> shift;
    }
    return keys;
  }

  private long key(int index, int count, SplittableRandom random) {
    int quarter = (count + 3) / 4;
    return switch (this) {
      case RANDOM -> random.nextLong();
      case SORTED -> rising(index, count, random);
      case REVERSED -> rising(count - 1 - index, count, random);
      case ALL_EQUAL -> 42L << 56;
      case TWO_VALUES -> random.nextLong(2) << 58;
      case SIXTEEN_VALUES -> random.nextLong(16) << 58;
      case ORGAN_PIPE -> Long.MAX_VALUE / count * Math.min(2 * index, 2 * (count - index) - 1);
      case FOUR_RUNS -> rising(index % quarter, quarter, random);
      case SORTED_WITH_TAIL -> index < count - 8 ? rising(index, count, random) : random.nextLong();
    };
  }

  private static long rising(int index, int count, SplittableRandom random) {
    long step = Long.MAX_VALUE / count;
    return step * index + random.nextLong(step);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
