package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Making and describing images and samplers. */
final class ImageCalls {
  private static final int FORMAT_BYTES = 2 * Integer.BYTES;

  private ImageCalls() {}

  static cl_mem clCreateImage(
      Call call,
      cl_context context,
      long flags,
      cl_image_format image_format,
      cl_image_desc image_desc,
      Pointer host_ptr) {
    long owner = call.context(context);
    long format = format(call, image_format);
    if (image_desc == null) {
      throw Failure.of(CL_INVALID_IMAGE_DESCRIPTOR);
    }
    if ((image_desc.num_mip_levels | image_desc.num_samples) != 0 && Queries.isPocl(owner)) {
      throw Failure.because(CL_INVALID_IMAGE_DESCRIPTOR, "PoCL has no mipmaps or multisampling");
    }
    cl_mem buffer = image_desc.buffer;
    Resource storage =
        buffer == null || buffer.nativePointer == 0 ? null : call.use(buffer, Kind.MEMORY);
    long desc = descriptor(call, checked(image_desc), storage == null ? 0 : storage.address);
    cl_mem image =
        MemoryCalls.create(
            call,
            owner,
            flags,
            host_ptr,
            () -> Pixels.hostBytes(image_format, image_desc),
            host -> OpenCL.clCreateImage(owner, flags, format, desc, host, call.statusOut()));
    if (storage != null) {
      image.resource.mirror = storage.mirror;
    }
    return image;
  }

  static cl_mem clCreateImage2D(
      Call call,
      cl_context context,
      long flags,
      cl_image_format[] image_format,
      long image_width,
      long image_height,
      long image_row_pitch,
      Pointer host_ptr) {
    long owner = call.context(context);
    long format = format(call, first(image_format));
    cl_image_desc shape =
        shape(CL_MEM_OBJECT_IMAGE2D, image_width, image_height, 1, image_row_pitch, 0);
    return MemoryCalls.create(
        call,
        owner,
        flags,
        host_ptr,
        () -> Pixels.hostBytes(image_format[0], shape),
        host ->
            OpenCL.clCreateImage2D(
                owner,
                flags,
                format,
                image_width,
                image_height,
                image_row_pitch,
                host,
                call.statusOut()));
  }

  static cl_mem clCreateImage3D(
      Call call,
      cl_context context,
      long flags,
      cl_image_format[] image_format,
      long image_width,
      long image_height,
      long image_depth,
      long image_row_pitch,
      long image_slice_pitch,
      Pointer host_ptr) {
    long owner = call.context(context);
    long format = format(call, first(image_format));
    cl_image_desc shape =
        shape(
            CL_MEM_OBJECT_IMAGE3D,
            image_width,
            image_height,
            image_depth,
            image_row_pitch,
            image_slice_pitch);
    return MemoryCalls.create(
        call,
        owner,
        flags,
        host_ptr,
        () -> Pixels.hostBytes(image_format[0], shape),
        host ->
            OpenCL.clCreateImage3D(
                owner,
                flags,
                format,
                image_width,
                image_height,
                image_depth,
                image_row_pitch,
                image_slice_pitch,
                host,
                call.statusOut()));
  }

  static int clGetSupportedImageFormats(
      Call call,
      cl_context context,
      long flags,
      int image_type,
      int num_entries,
      cl_image_format[] image_formats,
      int[] num_image_formats) {
    int capacity =
        image_formats == null
            ? num_entries
            : Math.max(0, Math.min(num_entries, image_formats.length));
    long formats = image_formats == null ? 0 : call.allocateWords(capacity);
    long countOut = call.slot();
    Failure.check(
        OpenCL.clGetSupportedImageFormats(
            call.context(context), flags, image_type, capacity, formats, countOut));
    int count = call.scratch().getInt(countOut);
    Reports.put(num_image_formats, count);
    for (int i = 0; image_formats != null && i < Math.min(count, capacity); i++) {
      if (image_formats[i] == null) {
        image_formats[i] = new cl_image_format();
      }
      long format = formats + (long) i * FORMAT_BYTES;
      image_formats[i].image_channel_order = call.scratch().getInt(format);
      image_formats[i].image_channel_data_type = call.scratch().getInt(format + Integer.BYTES);
    }
    return CL_SUCCESS;
  }

  static int clGetImageInfo(
      Call call,
      cl_mem image,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.IMAGE,
        call.use(image, Kind.MEMORY),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static cl_sampler clCreateSampler(
      Call call,
      cl_context context,
      boolean normalized_coords,
      int addressing_mode,
      int filter_mode) {
    long sampler =
        OpenCL.clCreateSampler(
            call.context(context),
            normalized_coords ? 1 : 0,
            addressing_mode,
            filter_mode,
            call.statusOut());
    return call.created(new cl_sampler(), Kind.SAMPLER, sampler);
  }

  static cl_sampler clCreateSamplerWithProperties(
      Call call, cl_context context, cl_sampler_properties properties) {
    // OpenCL allows a null list, but NVIDIA's driver follows it.
    long words = call.properties(properties == null ? new cl_sampler_properties() : properties);
    long sampler =
        OpenCL.clCreateSamplerWithProperties(call.context(context), words, call.statusOut());
    return call.created(new cl_sampler(), Kind.SAMPLER, sampler);
  }

  static int clGetSamplerInfo(
      Call call,
      cl_sampler sampler,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.SAMPLER,
        call.use(sampler, Kind.SAMPLER),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  private static cl_image_format first(cl_image_format[] formats) {
    return formats == null || formats.length == 0 ? null : formats[0];
  }

  private static long format(Call call, cl_image_format format) {
    if (format == null) {
      throw Failure.of(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
    long address = call.scratch().allocate(FORMAT_BYTES);
    call.scratch().putInt(address, format.image_channel_order);
    call.scratch().putInt(address + Integer.BYTES, format.image_channel_data_type);
    return address;
  }

  private static cl_image_desc shape(
      int type, long width, long height, long depth, long rowPitch, long slicePitch) {
    cl_image_desc shape = new cl_image_desc();
    shape.image_type = type;
    shape.image_width = width;
    shape.image_height = height;
    shape.image_depth = depth;
    shape.image_row_pitch = rowPitch;
    shape.image_slice_pitch = slicePitch;
    return checked(shape);
  }

  private static cl_image_desc checked(cl_image_desc desc) {
    long signs = desc.image_width | desc.image_height | desc.image_depth | desc.image_array_size;
    if ((signs | desc.image_row_pitch | desc.image_slice_pitch) < 0) {
      throw Failure.because(CL_INVALID_IMAGE_SIZE, "a size or pitch is negative in " + desc);
    }
    if (desc.image_width == 0 && desc.image_slice_pitch != 0) {
      // PoCL 7 divides the pitch by the length of a row.
      throw Failure.because(CL_INVALID_IMAGE_SIZE, "the width is 0 in " + desc);
    }
    return desc;
  }

  /** C's cl_image_desc: nine words, of which the first and the eighth hold 32-bit fields. */
  private static long descriptor(Call call, cl_image_desc desc, long buffer) {
    long address =
        call.scratch()
            .words(
                new long[] {
                  0,
                  desc.image_width,
                  desc.image_height,
                  desc.image_depth,
                  desc.image_array_size,
                  desc.image_row_pitch,
                  desc.image_slice_pitch,
                  0,
                  buffer
                });
    call.scratch().putInt(address, desc.image_type);
    call.scratch().putInt(address + 7 * Long.BYTES, desc.num_mip_levels);
    call.scratch().putInt(address + 7 * Long.BYTES + Integer.BYTES, desc.num_samples);
    return address;
  }
}
