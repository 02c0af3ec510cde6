package cleat.cl;

import java.util.Arrays;

/** OpenCL's lists of names and values. */
final class Properties {
  static final long[] NONE = {};

  private Properties() {}

  /** The address of a copy, with its closing 0. */
  static long put(Call call, long... pairs) {
    if (pairs.length % 2 != 0) {
      throw new IllegalArgumentException(
          "properties are pairs of a name and a value, without a closing 0");
    }
    return call.scratch.words(Arrays.copyOf(pairs, pairs.length + 1));
  }
}
