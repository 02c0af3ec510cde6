package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;

/** An image's shape, and how it lies in the host's memory. */
final class Pixels {
  private static final int CL_UNORM_INT_101010_2 = 0x10E0;

  final long image;
  private final int type;
  private final long elementBytes;
  private final long[] extent;

  Pixels(long image) {
    this.image = image;
    type = Queries.integer(Shortcuts.MEMORY, image, CL_MEM_TYPE);
    int[] sizes =
        switch (type) {
          case CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER -> new int[] {CL_IMAGE_WIDTH};
          case CL_MEM_OBJECT_IMAGE1D_ARRAY -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE};
          case CL_MEM_OBJECT_IMAGE2D -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT};
          case CL_MEM_OBJECT_IMAGE2D_ARRAY ->
              new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE};
          case CL_MEM_OBJECT_IMAGE3D -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
          default -> throw Failure.of(CL_INVALID_MEM_OBJECT);
        };
    extent = new long[sizes.length];
    Arrays.setAll(extent, i -> Queries.word(Shortcuts.IMAGE, image, sizes[i]));
    elementBytes = Queries.word(Shortcuts.IMAGE, image, CL_IMAGE_ELEMENT_SIZE);
    if (elementBytes == 0) {
      throw Failure.of(CL_INVALID_MEM_OBJECT);
    }
  }

  /** Where a checked region lies, given the pitches of a read, a write or a mapping. */
  Box box(long[] region, long rowPitch, long slicePitch) {
    return Box.of(region, elementBytes, rowPitch(rowPitch, slicePitch), slicePitch);
  }

  /**
   * The origin, as a C array, of a region within the image; not every driver checks. The coordinate
   * after the image's own is a mipmap's level, so a driver may read four.
   */
  long origin(Call call, long[] origin, long[] region) {
    call.triple(origin);
    call.triple(region);
    for (int i = 0; i < 3; i++) {
      boolean fits =
          i < extent.length
              ? region[i] >= 1 && region[i] <= extent[i] - origin[i]
              : region[i] == 1 && (origin[i] == 0 || (i == extent.length && origin[i] < levels()));
      if (!fits) {
        throw Failure.of(CL_INVALID_VALUE);
      }
    }
    return call.scratch().words(Arrays.copyOf(origin, 4));
  }

  private int levels() {
    return Queries.integer(Shortcuts.IMAGE, image, CL_IMAGE_NUM_MIP_LEVELS);
  }

  /** The rows of a region of a 1D array are its images, which lie a slice apart. */
  long rowPitch(long rowPitch, long slicePitch) {
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slicePitch > rowPitch ? slicePitch : rowPitch;
  }

  /**
   * What a driver takes from the host for a new image: whole rows and slices, the last ones too.
   */
  static long hostBytes(cl_image_format format, cl_image_desc image) {
    int type = image.image_type;
    boolean flat =
        type == CL_MEM_OBJECT_IMAGE1D
            || type == CL_MEM_OBJECT_IMAGE1D_BUFFER
            || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    boolean array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    try {
      long row =
          Math.max(
              image.image_row_pitch, Math.multiplyExact(image.image_width, elementBytes(format)));
      long slice = Math.multiplyExact(row, flat ? 1 : image.image_height);
      return array || type == CL_MEM_OBJECT_IMAGE3D
          ? Math.multiplyExact(
              Math.max(image.image_slice_pitch, slice),
              array ? image.image_array_size : image.image_depth)
          : slice;
    } catch (ArithmeticException e) {
      throw Failure.of(CL_INVALID_IMAGE_SIZE);
    }
  }

  private static int elementBytes(cl_image_format format) {
    int channels =
        switch (format.image_channel_order) {
          case CL_R, CL_A, CL_Rx, CL_INTENSITY, CL_LUMINANCE, CL_DEPTH -> 1;
          case CL_RG, CL_RA, CL_RGx, CL_DEPTH_STENCIL -> 2;
          case CL_RGB, CL_sRGB -> 3;
          default -> 4;
        };
    return switch (format.image_channel_data_type) {
      case CL_UNORM_SHORT_565, CL_UNORM_SHORT_555 -> 2;
      case CL_UNORM_INT_101010, CL_UNORM_INT_101010_2, CL_UNORM_INT24 -> 4;
      case CL_SNORM_INT8, CL_UNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8 -> channels;
      case CL_SNORM_INT16, CL_UNORM_INT16, CL_SIGNED_INT16, CL_UNSIGNED_INT16, CL_HALF_FLOAT ->
          2 * channels;
      case CL_SIGNED_INT32, CL_UNSIGNED_INT32, CL_FLOAT -> 4 * channels;
      default -> throw Failure.of(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    };
  }
}
