package cleat.cl;

import java.util.Arrays;

/** OpenCL's lists of names and values. */
final class Properties {
  static final long[] NONE = {};

  private Properties() {}

  /** The address of a copy, with its closing 0. */
  static long put(Call call, long... pairs) {
    return call.scratch.longs(closed(pairs));
  }

  /** The same for a context, whose properties are as wide as a pointer. */
  static long putWords(Call call, long... pairs) {
    return call.scratch.words(closed(pairs));
  }

  private static long[] closed(long[] pairs) {
    if (pairs.length % 2 != 0) {
      throw new IllegalArgumentException(
          "properties are pairs of a name and a value, without a closing 0");
    }
    return Arrays.copyOf(pairs, pairs.length + 1);
  }
}
