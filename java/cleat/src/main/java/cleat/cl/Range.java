package cleat.cl;

import cleat.internal.Platform;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, in one to three dimensions. It is immutable. A range without items
 * launches nothing.
 */
public final class Range {
  static final long MAX_ITEMS = 1L << (Platform.IS_32_BIT ? 32 : 62);
  private static final long[] NONE = {};

  final long[] global;

  /** Empty for the driver's choice. */
  final long[] local;

  /** Empty for zeros. */
  final long[] offset;

  private Range(long[] global, long[] local, long[] offset) {
    this.global = global;
    this.local = local;
    this.offset = offset;
  }

  /** So many items, in groups of the driver's choice. */
  public static Range of(long x) {
    check(x, 1, 1);
    return new Range(new long[] {x}, NONE, NONE);
  }

  /** A grid of items. */
  public static Range of(long x, long y) {
    check(x, y, 1);
    return new Range(new long[] {x, y}, NONE, NONE);
  }

  /** A volume of items. */
  public static Range of(long x, long y, long z) {
    check(x, y, z);
    return new Range(new long[] {x, y, z}, NONE, NONE);
  }

  static void check(long x, long y, long z) {
    if ((x | y | z) < 0 || (double) x * y * z >= MAX_ITEMS) {
      throw new IllegalArgumentException(
          "a range cannot have " + x + " x " + y + " x " + z + " items");
    }
  }

  /** The same, in groups of this size, with a number for each dimension. */
  public Range withLocal(long... size) {
    return new Range(global, checked(size, 1, "local size"), offset);
  }

  /** The same, with ids that start here, with a number for each dimension. */
  public Range withOffset(long... first) {
    return new Range(global, local, checked(first, 0, "offset"));
  }

  /** The next range up that is whole groups of the local size. The kernel must skip the excess. */
  public Range roundedUp() {
    long[] rounded = global.clone();
    for (int i = 0; i < local.length; i++) {
      rounded[i] += Math.floorMod(-global[i], local[i]);
    }
    check(rounded[0], rounded.length > 1 ? rounded[1] : 1, rounded.length > 2 ? rounded[2] : 1);
    return new Range(rounded, local, offset);
  }

  private long[] checked(long[] given, long least, String what) {
    long[] values = given.clone();
    if (values.length != global.length
        || Arrays.stream(values).anyMatch(v -> v < least || v >= MAX_ITEMS)) {
      throw new IllegalArgumentException(
          "the "
              + what
              + " of "
              + this
              + " takes "
              + global.length
              + " of at least "
              + least
              + ", not "
              + Arrays.toString(values));
    }
    return values;
  }

  boolean isEmpty() {
    for (long size : global) {
      if (size == 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Range range
        && Arrays.equals(global, range.global)
        && Arrays.equals(local, range.local)
        && Arrays.equals(offset, range.offset);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new long[][] {global, local, offset});
  }

  @Override
  public String toString() {
    return "Range"
        + Arrays.toString(global)
        + (local.length == 0 ? "" : " in groups of " + Arrays.toString(local))
        + (offset.length == 0 ? "" : " from " + Arrays.toString(offset));
  }
}
