package cleat.cl;

import java.util.Objects;

/** The rows of a rectangle in host memory, packed. */
final class RectData extends HostData {
  private final HostData whole;
  private final Rect rect;

  RectData(HostData whole, Rect rect) {
    super(Objects.requireNonNull(rect, "the rectangle is null").region().volume());
    if (whole instanceof RectData) {
      throw new IllegalArgumentException(
          "this is a rectangle already; take the new one from the whole");
    }
    rect.checkWithin(whole.bytes, "the host's memory");
    Region region = rect.region();
    if ((region.x() | region.width() | rect.rowPitch() | rect.slicePitch()) % whole.granule()
        != 0) {
      throw new IllegalArgumentException(
          "a rectangle of this buffer must cover whole elements, of " + whole.granule() + " bytes");
    }
    this.whole = whole;
    this.rect = rect;
  }

  @Override
  void checkWritable() {
    whole.checkWritable();
  }

  @Override
  boolean isHeap() {
    return whole.isHeap();
  }

  @Override
  void copy(long offset, long address, long size, boolean toAddress) {
    Region region = rect.region();
    for (long done = 0; done < size; done += region.width()) {
      long row = (offset + done) / region.width();
      whole.copy(
          rect.offsetOf(row % region.height(), row / region.height()),
          address + done,
          region.width(),
          toAddress);
    }
  }
}
