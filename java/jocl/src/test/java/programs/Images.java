package programs;

import static org.jocl.CL.*;
import static programs.Session.*;
import static programs.Transcript.*;

import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import org.jocl.*;

/** Images and samplers. A pixel is one int. */
public final class Images {
  private Images() {}

  public static cl_image_format format() {
    cl_image_format format = new cl_image_format();
    format.image_channel_order = CL_RGBA;
    format.image_channel_data_type = CL_UNSIGNED_INT8;
    return format;
  }

  static void run(Session s) {
    int[] count = {0};
    clGetSupportedImageFormats(s.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0, null, count);
    cl_image_format[] formats = new cl_image_format[count[0]];
    clGetSupportedImageFormats(
        s.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, count[0], formats, null);
    expect("formats", Arrays.toString(formats).contains(format().toString()), true);

    cl_mem image =
        clCreateImage2D(
            s.context,
            CL_MEM_COPY_HOST_PTR,
            new cl_image_format[] {format()},
            3,
            2,
            0,
            Pointer.to(ints(1, 2, 3, 4, 5, 6)),
            null);
    expect("width", number((n, to, got) -> clGetImageInfo(image, CL_IMAGE_WIDTH, n, to, got)), 3L);
    samplers(s, image);
    commands(s, image);
    volumes(s);
  }

  private static int[] read(Session s, cl_mem image, long[] region) {
    int[] pixels = new int[(int) (region[0] * region[1] * region[2])];
    clEnqueueReadImage(
        s.queue, image, true, at(0, 0, 0), region, 0, 0, Pointer.to(pixels), 0, null, null);
    return pixels;
  }

  private static void samplers(Session s, cl_mem image) {
    cl_sampler sampler =
        clCreateSampler(s.context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, null);
    expect(
        "addressing",
        number((n, to, got) -> clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, n, to, got)),
        (long) CL_ADDRESS_CLAMP_TO_EDGE);
    cl_kernel kernel = s.kernel("sample");
    cl_mem out = s.upload(0);
    clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(image));
    clSetKernelArg(kernel, 1, Sizeof.cl_sampler, Pointer.to(sampler));
    clSetKernelArg(kernel, 2, Sizeof.cl_mem, Pointer.to(out));
    clEnqueueTask(s.queue, kernel, 0, null, null);
    expect("sampled", s.download(out, 1), ints(6));
  }

  private static void commands(Session s, cl_mem image) {
    int[] gapped = {-1, -1, -1, -1, -1};
    clEnqueueReadImage(
        s.queue, image, true, at(1, 0, 0), at(2, 2, 1), 12, 0, Pointer.to(gapped), 0, null, null);
    expect("pitched", gapped, ints(2, 3, -1, 5, 6));

    cl_image_desc desc = new cl_image_desc();
    desc.image_type = CL_MEM_OBJECT_IMAGE2D;
    desc.image_width = 2;
    desc.image_height = 2;
    cl_mem other = clCreateImage(s.context, 0, format(), desc, null, null);
    cl_mem buffer = s.upload(0, 0);
    clEnqueueFillImage(
        s.queue, other, Pointer.to(ints(9, 0, 0, 0)), at(0, 0, 0), at(2, 2, 1), 0, null, null);
    clEnqueueWriteImage(
        s.queue, other, true, at(1, 0, 0), at(1, 1, 1), 0, 0, Pointer.to(ints(8)), 0, null, null);
    clEnqueueCopyImage(s.queue, image, other, at(2, 0, 0), at(0, 1, 0), at(1, 1, 1), 0, null, null);
    clEnqueueCopyImageToBuffer(s.queue, image, buffer, at(1, 1, 0), at(1, 1, 1), 4, 0, null, null);
    clEnqueueCopyBufferToImage(s.queue, buffer, other, 4, at(1, 1, 0), at(1, 1, 1), 0, null, null);
    expect("pieced together", read(s, other, at(2, 2, 1)), ints(9, 8, 3, 5));
  }

  private static void volumes(Session s) {
    int[] voxels = {1, 2, 3, 4, 5, 6, 7, 8};
    cl_mem cube =
        clCreateImage3D(
            s.context,
            CL_MEM_COPY_HOST_PTR,
            new cl_image_format[] {format()},
            2,
            2,
            2,
            0,
            0,
            Pointer.to(voxels),
            null);
    expect("volume", read(s, cube, at(1, 2, 2)), ints(1, 3, 5, 7));

    cl_image_desc desc = new cl_image_desc();
    desc.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    desc.image_width = 4;
    desc.buffer = s.upload(voxels);
    expect(
        "image of a buffer",
        read(s, clCreateImage(s.context, 0, format(), desc, null, null), at(4, 1, 1)),
        ints(1, 2, 3, 4));
  }
}
