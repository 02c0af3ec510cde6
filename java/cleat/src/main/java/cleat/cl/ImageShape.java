package cleat.cl;

import cleat.internal.Platform;
import java.util.Arrays;
import java.util.Objects;

/**
 * The type and size of an image.
 *
 * @param type how kernels see it
 * @param extent all of its pixels; for an array, the dimension after the last counts the images
 */
public record ImageShape(Type type, Region extent) {
  /** OpenCL's image types, from {@code CL_MEM_OBJECT_IMAGE2D} on. */
  public enum Type {
    /** {@code image2d_t}. */
    IMAGE_2D("image2d_t", 2),
    /** {@code image3d_t}. */
    IMAGE_3D("image3d_t", 3),
    /** {@code image2d_array_t}. */
    ARRAY_2D("image2d_array_t", 3),
    /** {@code image1d_t}. */
    IMAGE_1D("image1d_t", 1),
    /** {@code image1d_array_t}. */
    ARRAY_1D("image1d_array_t", 2),
    /** {@code image1d_buffer_t}, from {@link CLBuffer#asImage}. */
    BUFFER_1D("image1d_buffer_t", 1);

    static final int FIRST_CODE = 0x10F1;

    final String typeName;
    private final int dimensions;

    Type(String typeName, int dimensions) {
      this.typeName = typeName;
      this.dimensions = dimensions;
    }

    @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
    int code() {
      return FIRST_CODE + ordinal();
    }
  }

  /** Refuses an extent that is not at the origin, or has more dimensions than the type. */
  public ImageShape {
    int dimensions = Objects.requireNonNull(type, "the type is null").dimensions;
    if (!extent.equals(
        Region.of(
            extent.width(),
            dimensions > 1 ? extent.height() : 1,
            dimensions > 2 ? extent.depth() : 1))) {
      throw new IllegalArgumentException(
          "an " + type.typeName + " cannot have the extent " + extent);
    }
  }

  /** A row of pixels. */
  public static ImageShape of1D(long width) {
    return new ImageShape(Type.IMAGE_1D, Region.of(width, 1));
  }

  /** A picture. */
  public static ImageShape of2D(long width, long height) {
    return new ImageShape(Type.IMAGE_2D, Region.of(width, height));
  }

  /** A volume. */
  public static ImageShape of3D(long width, long height, long depth) {
    return new ImageShape(Type.IMAGE_3D, Region.of(width, height, depth));
  }

  /** An array of rows. */
  public static ImageShape arrayOf1D(long width, long count) {
    return new ImageShape(Type.ARRAY_1D, Region.of(width, count));
  }

  /** An array of pictures. */
  public static ImageShape arrayOf2D(long width, long height, long count) {
    return new ImageShape(Type.ARRAY_2D, Region.of(width, height, count));
  }

  /** Whether it is within the limits that a device reports. */
  boolean fits(CLDevice device) {
    return switch (type) {
      case IMAGE_1D, IMAGE_2D -> isWithin(device.maxImage2DWidth(), device.maxImage2DHeight(), 1);
      case IMAGE_3D ->
          isWithin(device.maxImage3DWidth(), device.maxImage3DHeight(), device.maxImage3DDepth());
      case ARRAY_1D -> isWithin(device.maxImage2DWidth(), device.maxImageArraySize(), 1);
      case ARRAY_2D ->
          isWithin(device.maxImage2DWidth(), device.maxImage2DHeight(), device.maxImageArraySize());
      case BUFFER_1D -> isWithin(device.maxImageBufferPixels(), 1, 1);
    };
  }

  private boolean isWithin(long width, long height, long depth) {
    return extent.width() <= width && extent.height() <= height && extent.depth() <= depth;
  }

  /** The address of a {@code cl_image_desc}. */
  long put(Call call, long buffer) {
    long height = type == Type.ARRAY_1D || type.dimensions < 2 ? 0 : extent.height();
    long depth = type == Type.IMAGE_3D ? extent.depth() : 0;
    long count =
        type == Type.ARRAY_1D ? extent.height() : type == Type.ARRAY_2D ? extent.depth() : 0;
    // Two numbers of 32 bits, which are 0, lie before the buffer.
    long[] words =
        Arrays.copyOf(
            new long[] {0, extent.width(), height, depth, count},
            8 + Long.BYTES / Platform.WORD_BYTES);
    words[words.length - 1] = buffer;
    long description = call.scratch.words(words);
    call.scratch.putInt(description, type.code());
    return description;
  }

  /** From the sizes in a {@code cl_image_desc}. */
  static ImageShape of(int code, long width, long height, long depth, long count) {
    Type type = Type.values()[code - Type.FIRST_CODE];
    return new ImageShape(
        type,
        Region.of(
            width,
            type == Type.ARRAY_1D ? count : type.dimensions > 1 ? height : 1,
            type == Type.ARRAY_2D ? count : type.dimensions > 2 ? depth : 1));
  }
}
