package cleat.cl;

import cleat.internal.opencl.Scratch;

/**
 * A box of pixels in an image, or of bytes in a {@link Rect}. In an array of images, the last
 * dimension that is used counts the images.
 *
 * @param x the first column
 * @param y the first row
 * @param z the first slice
 * @param width the number of columns, at least 1
 * @param height the number of rows, at least 1
 * @param depth the number of slices, at least 1
 */
public record Region(long x, long y, long z, long width, long height, long depth) {
  /** Refuses a negative origin, an empty box, and one that no memory could hold. */
  public Region {
    if ((x | y | z) < 0 || width < 1 || height < 1 || depth < 1) {
      throw new IllegalArgumentException(
          "a region needs an origin of 0 or more and sizes of 1 or more, not "
              + describe(x, y, z, width, height, depth));
    }
    if (((double) x + width) * ((double) y + height) * ((double) z + depth) >= 0x1p58) {
      throw new IllegalArgumentException(
          "the region " + describe(x, y, z, width, height, depth) + " is too large");
    }
  }

  /** One slice, at the origin. */
  public static Region of(long width, long height) {
    return of(width, height, 1);
  }

  /** A box at the origin. */
  public static Region of(long width, long height, long depth) {
    return new Region(0, 0, 0, width, height, depth);
  }

  /** The same size, in the first slice. */
  public Region at(long x, long y) {
    return at(x, y, 0);
  }

  /** The same size, somewhere else. */
  public Region at(long x, long y, long z) {
    return new Region(x, y, z, width, height, depth);
  }

  /** These bytes of a matrix whose rows start {@code rowPitch} bytes apart. */
  public Rect inRowsOf(long rowPitch) {
    if (z + depth > 1) {
      throw new IllegalArgumentException("a region beyond the first slice needs a slice pitch too");
    }
    return new Rect(this, rowPitch, Rect.product(rowPitch, y + height));
  }

  /** These bytes of a volume whose rows and slices start so many bytes apart. */
  public Rect inRowsOf(long rowPitch, long slicePitch) {
    return new Rect(this, rowPitch, slicePitch);
  }

  @Override
  public String toString() {
    return describe(x, y, z, width, height, depth);
  }

  private static String describe(long x, long y, long z, long width, long height, long depth) {
    return width + "x" + height + "x" + depth + " at (" + x + ", " + y + ", " + z + ")";
  }

  long volume() {
    return width * height * depth;
  }

  void checkSameSize(Region other) {
    if (width != other.width || height != other.height || depth != other.depth) {
      throw new IllegalArgumentException("the regions differ in size: " + this + " and " + other);
    }
  }

  long origin(Scratch scratch) {
    return scratch.words(x, y, z);
  }

  long size(Scratch scratch) {
    return scratch.words(width, height, depth);
  }
}
