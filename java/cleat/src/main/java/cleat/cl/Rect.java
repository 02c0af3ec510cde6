package cleat.cl;

import java.util.Objects;

/**
 * Rows of bytes in linear memory, from {@link Region#inRowsOf}.
 *
 * @param region its {@code x} and {@code width} count bytes
 * @param rowPitch the bytes from one row to the next
 * @param slicePitch the bytes from one slice to the next; a multiple of {@code rowPitch}
 */
public record Rect(Region region, long rowPitch, long slicePitch) {
  /** Refuses pitches that the region does not fit. */
  public Rect {
    Objects.requireNonNull(region, "the region is null");
    if (rowPitch < region.x() + region.width()) {
      throw new IllegalArgumentException(
          "the region " + region + " does not fit rows of " + rowPitch + " bytes");
    }
    if (slicePitch < product(rowPitch, region.y() + region.height())
        || slicePitch % rowPitch != 0) {
      throw new IllegalArgumentException(
          "slices of "
              + slicePitch
              + " bytes must hold the region "
              + region
              + ", in whole rows of "
              + rowPitch);
    }
    long unused = product(slicePitch, region.z() + region.depth());
  }

  static long product(long pitch, long count) {
    if ((double) pitch * count >= 0x1p62) {
      throw new IllegalArgumentException("a pitch of " + pitch + " bytes is too large");
    }
    return pitch * count;
  }

  /** Where a row starts, counting rows and slices from the region's first. */
  long offsetOf(long row, long slice) {
    return region.x() + (region.y() + row) * rowPitch + (region.z() + slice) * slicePitch;
  }

  long end() {
    return offsetOf(region.height() - 1, region.depth() - 1) + region.width();
  }

  void checkWithin(long bytes, String what) {
    long end = end();
    if (end > bytes) {
      throw new IndexOutOfBoundsException(
          "the rectangle ends at byte " + end + ", and " + what + " has " + bytes);
    }
  }
}
