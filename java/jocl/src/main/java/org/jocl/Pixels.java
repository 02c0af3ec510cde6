package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;

/** How images lie in the host's memory. */
final class Pixels {
  private static final int CL_UNORM_INT_101010_2 = 0x10E0;

  private Pixels() {}

  /** Where a region of an image lies, given the pitches of a read, a write or a mapping. */
  static Box box(long image, long[] region, long rowPitch, long slicePitch) {
    long elementBytes = Queries.word(Shortcuts.IMAGE, image, CL_IMAGE_ELEMENT_SIZE);
    if (elementBytes == 0) {
      throw Failure.of(CL_INVALID_MEM_OBJECT);
    }
    return Box.of(region, elementBytes, rowPitch(image, rowPitch, slicePitch), slicePitch);
  }

  /** The origin, as a C array, of a region within an image; not every driver checks. */
  static long origin(Call call, long image, long[] origin, long[] region) {
    long[] extent = extent(image);
    long address = call.triple(origin);
    call.triple(region);
    for (int i = 0; i < 3; i++) {
      // The origin's next coordinate may be a mipmap's level.
      long room = i < extent.length ? extent[i] - origin[i] : 1;
      if (region[i] < 1 || region[i] > room) {
        throw Failure.of(CL_INVALID_VALUE);
      }
    }
    return address;
  }

  private static long[] extent(long image) {
    int[] sizes =
        switch (Queries.integer(Shortcuts.MEMORY, image, CL_MEM_TYPE)) {
          case CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER -> new int[] {CL_IMAGE_WIDTH};
          case CL_MEM_OBJECT_IMAGE1D_ARRAY -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE};
          case CL_MEM_OBJECT_IMAGE2D -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT};
          case CL_MEM_OBJECT_IMAGE2D_ARRAY ->
              new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE};
          case CL_MEM_OBJECT_IMAGE3D -> new int[] {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
          default -> throw Failure.of(CL_INVALID_MEM_OBJECT);
        };
    long[] extent = new long[sizes.length];
    Arrays.setAll(extent, i -> Queries.word(Shortcuts.IMAGE, image, sizes[i]));
    return extent;
  }

  /** The rows of a region of a 1D array are its images, which lie a slice apart. */
  static long rowPitch(long image, long rowPitch, long slicePitch) {
    boolean layered =
        slicePitch > rowPitch
            && Queries.integer(Shortcuts.MEMORY, image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    return layered ? slicePitch : rowPitch;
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
    long slices =
        switch (type) {
          case CL_MEM_OBJECT_IMAGE3D -> image.image_depth;
          case CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY -> image.image_array_size;
          default -> 1;
        };
    try {
      long row =
          Math.max(
              image.image_row_pitch, Math.multiplyExact(image.image_width, elementBytes(format)));
      long slice = Math.multiplyExact(row, flat ? 1 : image.image_height);
      boolean sliced =
          type == CL_MEM_OBJECT_IMAGE3D
              || type == CL_MEM_OBJECT_IMAGE1D_ARRAY
              || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
      return Math.multiplyExact(sliced ? Math.max(image.image_slice_pitch, slice) : slice, slices);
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
