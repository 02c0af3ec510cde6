package cleat.cl;

import java.util.Objects;
import java.util.Optional;

/**
 * The pixels of an image.
 *
 * @param order which channels there are
 * @param type how each is stored
 */
public record ImageFormat(Order order, Type type) {
  /** OpenCL's channel orders, from {@code CL_R} on. */
  public enum Order {
    R,
    A,
    RG,
    RA,
    RGB,
    RGBA,
    BGRA,
    ARGB,
    INTENSITY,
    LUMINANCE,
    RX,
    RGX,
    RGBX,
    DEPTH,
    DEPTH_STENCIL,
    SRGB,
    SRGBX,
    SRGBA,
    SBGRA,
    ABGR
  }

  /** OpenCL's channel types, from {@code CL_SNORM_INT8} on. */
  public enum Type {
    SNORM_INT8,
    SNORM_INT16,
    UNORM_INT8,
    UNORM_INT16,
    UNORM_SHORT_565,
    UNORM_SHORT_555,
    UNORM_INT_101010,
    SIGNED_INT8,
    SIGNED_INT16,
    SIGNED_INT32,
    UNSIGNED_INT8,
    UNSIGNED_INT16,
    UNSIGNED_INT32,
    HALF_FLOAT,
    FLOAT,
    UNORM_INT24,
    UNORM_INT_101010_2
  }

  /** Four bytes, which kernels see as floats from 0 to 1. Every device with images has it. */
  public static final ImageFormat RGBA8 = new ImageFormat(Order.RGBA, Type.UNORM_INT8);

  private static final int FIRST_ORDER = 0x10B0;
  private static final int FIRST_TYPE = 0x10D0;

  /** Refuses nulls. */
  public ImageFormat {
    Objects.requireNonNull(order, "the channel order is null");
    Objects.requireNonNull(type, "the channel type is null");
  }

  /** From a {@code cl_image_format}; empty for a vendor's own. */
  static Optional<ImageFormat> of(int orderCode, int typeCode) {
    int order = orderCode - FIRST_ORDER;
    int type = typeCode - FIRST_TYPE;
    return order >= 0 && order < Order.values().length && type >= 0 && type < Type.values().length
        ? Optional.of(new ImageFormat(Order.values()[order], Type.values()[type]))
        : Optional.empty();
  }

  @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
  long put(Call call) {
    long format = call.scratch.word(0);
    call.scratch.putInt(format, FIRST_ORDER + order.ordinal());
    call.scratch.putInt(format + Integer.BYTES, FIRST_TYPE + type.ordinal());
    return format;
  }

  boolean holdsIntegers() {
    return type.name().contains("SIGNED_INT");
  }

  int pixelBytes() {
    int channels =
        switch (order) {
          case R, A, INTENSITY, LUMINANCE, DEPTH -> 1;
          case RG, RA, RX, DEPTH_STENCIL -> 2;
          case RGB, RGX, SRGB -> 3;
          default -> 4;
        };
    return switch (type) {
      case UNORM_SHORT_565, UNORM_SHORT_555 -> 2;
      case UNORM_INT_101010, UNORM_INT_101010_2, UNORM_INT24 -> 4;
      case SNORM_INT8, UNORM_INT8, SIGNED_INT8, UNSIGNED_INT8 -> channels;
      case SIGNED_INT32, UNSIGNED_INT32, FLOAT -> 4 * channels;
      default -> 2 * channels;
    };
  }
}
