package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import java.nio.*;
import java.util.*;
import org.junit.jupiter.api.*;
import programs.*;

/** Sizes and pointers that would take a driver outside the memory that it was given. */
class BoundsTest extends OnDevice {
  private static final long[] ZERO = {0, 0, 0};

  @Test
  void a_transfer_beyond_the_host_memory_is_refused_and_changes_nothing() {
    cl_mem data = s.upload(1, 2, 3, 4);
    int[] array = {7, 7};
    ByteBuffer buffer = direct(7, 7);
    for (Pointer host :
        List.of(Pointer.to(array), Pointer.to(buffer), Pointer.to(buffer.asIntBuffer()))) {
      assertFails(CL_INVALID_VALUE, () -> read(data, 0, 9, host));
      assertFails(CL_INVALID_VALUE, () -> write(data, 0, 8, host.withByteOffset(1)));
      assertFails(CL_INVALID_VALUE, () -> read(data, 0, 4, host.withByteOffset(-4)));
      assertFails(CL_INVALID_VALUE, () -> read(data, 0, 4, host.withByteOffset(Long.MAX_VALUE)));
      assertFails(CL_INVALID_VALUE, () -> read(data, 0, -1, host));
      assertFails(CL_INVALID_VALUE, () -> write(data, -4, 8, host));
      assertFails(CL_INVALID_VALUE, () -> write(data, 0, 1L << 40, host));
      assertFails(
          CL_INVALID_VALUE,
          () -> clEnqueueFillBuffer(s.queue, data, host, 16, 0, 16, 0, null, null));
      assertFails(
          CL_INVALID_VALUE,
          () ->
              clEnqueueReadBufferRect(
                  s.queue, data, true, ZERO, ZERO, at(4, 2, 1), 0, 0, 8, 0, host, 0, null, null));
      assertFails(
          CL_INVALID_VALUE,
          () ->
              clEnqueueWriteBufferRect(
                  s.queue,
                  data,
                  true,
                  at(0, 1L << 62, 0),
                  ZERO,
                  at(4, 1, 1),
                  4,
                  0,
                  0,
                  0,
                  host,
                  0,
                  null,
                  null));
      assertFails(
          CL_INVALID_HOST_PTR,
          () -> clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, 9, host, null));
      assertFails(
          CL_INVALID_HOST_PTR, () -> clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, 9, host, null));
    }
    assertFails(CL_INVALID_VALUE, () -> read(data, 0, 4, Pointer.to(buffer.asReadOnlyBuffer())));
    assertThat(List.of(array, ints(buffer), s.download(data, 4)))
        .containsExactly(ints(7, 7), ints(7, 7), ints(1, 2, 3, 4));
  }

  @Test
  void a_refusal_says_why_and_is_a_status_until_exceptions_are_on() {
    cl_mem data = s.upload(1, 2, 3, 4);
    assertThatThrownBy(() -> read(data, 0, 16, Pointer.to(new int[1])))
        .hasMessageContainingAll("16 bytes", "has 4");
    setExceptionsEnabled(false);
    assertThat(read(data, 0, 16, Pointer.to(new int[1]))).isEqualTo(CL_INVALID_VALUE);
    int[] code = {0};
    assertThat(clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, 8, Pointer.to(new int[1]), code))
        .isNull();
    assertThat(code).containsExactly(CL_INVALID_HOST_PTR);
  }

  @Test
  void images_are_measured_in_pixels() {
    cl_image_format[] format = {Images.format()};
    Pointer three = Pointer.to(new int[3]);
    assertFails(
        CL_INVALID_HOST_PTR,
        () -> clCreateImage2D(s.context, CL_MEM_COPY_HOST_PTR, format, 2, 2, 0, three, null));
    assertFails(
        CL_INVALID_HOST_PTR,
        () -> clCreateImage3D(s.context, CL_MEM_COPY_HOST_PTR, format, 1, 1, 2, 4, 8, three, null));
    cl_mem image = clCreateImage2D(s.context, 0, format, 2, 2, 0, null, null);
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clEnqueueReadImage(
                s.queue, image, true, ZERO, at(2, 2, 1), 0, 0, three, 0, null, null));
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clEnqueueWriteImage(
                s.queue, image, true, new long[2], at(1, 1, 1), 0, 0, three, 0, null, null));
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clEnqueueCopyImageToBuffer(
                s.queue, image, s.upload(0), ZERO, at(2, 2, 1), 0, 0, null, null));
    assertFails(
        CL_INVALID_MEM_OBJECT,
        () ->
            clEnqueueReadImage(
                s.queue, s.upload(0), true, ZERO, at(1, 1, 1), 0, 0, three, 0, null, null));
  }

  @Test
  void a_mapping_of_an_image_ends_with_its_last_pixel() {
    cl_mem image =
        clCreateImage2D(
            s.context,
            CL_MEM_COPY_HOST_PTR,
            new cl_image_format[] {Images.format()},
            3,
            2,
            0,
            Pointer.to(ints(1, 2, 3, 4, 5, 6)),
            null);
    long[] pitch = {0};
    ByteBuffer mapped =
        clEnqueueMapImage(
            s.queue,
            image,
            true,
            CL_MAP_READ,
            at(1, 0, 0),
            at(2, 2, 1),
            pitch,
            null,
            0,
            null,
            null,
            null);
    assertThat(mapped.capacity()).isEqualTo(pitch[0] + 8);
    assertThat(ints(mapped)).startsWith(2, 3).endsWith(5, 6);
    clEnqueueUnmapMemObject(s.queue, image, mapped, 0, null, null);
  }

  @Test
  void a_query_writes_no_further_than_the_array() {
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clGetDeviceInfo(
                s.device, CL_DEVICE_EXTENSIONS, 1 << 20, Pointer.to(new byte[2]), null));
    assertFails(
        CL_INVALID_VALUE,
        () -> clGetDeviceInfo(s.device, CL_DEVICE_TYPE, 8, Pointer.to(new cl_mem()), null));
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clGetProgramInfo(
                s.program, CL_PROGRAM_BINARIES, 8, Pointer.to(Pointer.to(new byte[1])), null));
    assertFails(
        CL_INVALID_VALUE,
        () ->
            clGetProgramInfo(s.program, CL_PROGRAM_BINARIES, 8, Pointer.to(new long[] {8}), null));
    assertFails(
        CL_INVALID_VALUE, () -> clCreateKernelsInProgram(s.program, 9, new cl_kernel[1], null));
    int[] count = {0};
    cl_image_format[] first = new cl_image_format[1];
    clGetSupportedImageFormats(
        s.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 999, first, count);
    assertThat(first[0] != null && count[0] > 0).isTrue();
  }

  @Test
  void a_kernel_gets_neither_more_bytes_than_there_are_nor_numbers_for_handles() {
    cl_kernel kernel = s.kernel("sample");
    cl_kernel withoutTypes =
        clCreateKernel(s.build("kernel void k(global int *p, long n) {}", "-w"), "k", null);
    assertFails(
        CL_INVALID_ARG_SIZE,
        () -> clSetKernelArg(s.kernel("scale"), 1, 4, Pointer.to(new byte[2])));
    assertFails(
        CL_INVALID_ARG_SIZE,
        () -> clSetKernelArg(s.kernel("echo"), 6, 16, Pointer.to(new float[2])));
    assertFails(CL_INVALID_ARG_SIZE, () -> clSetKernelArg(s.kernel("sum"), 1, -4, null));
    assertFails(
        CL_INVALID_MEM_OBJECT,
        () -> clSetKernelArg(kernel, 2, 8, Pointer.to(new float[] {1, 2, 3})));
    assertFails(
        CL_INVALID_MEM_OBJECT, () -> clSetKernelArg(kernel, 0, 8, Pointer.to(direct(1, 2))));
    assertFails(CL_INVALID_SAMPLER, () -> clSetKernelArg(kernel, 1, 8, Pointer.to(s.upload(1))));
    assertFails(CL_INVALID_ARG_VALUE, () -> clSetKernelArg(kernel, 2, 8, Pointer.to(s.program)));
    assertFails(
        CL_INVALID_MEM_OBJECT,
        () -> clSetKernelArg(withoutTypes, 0, 8, Pointer.to(new long[] {8})));
    assertThat(clSetKernelArg(withoutTypes, 1, 8, Pointer.to(new long[] {8}))).isZero();
    assertFails(
        CL_INVALID_GLOBAL_WORK_SIZE,
        () ->
            clEnqueueNDRangeKernel(s.queue, kernel, 2, null, new long[] {1}, null, 0, null, null));
  }

  @Test
  void shared_memory_takes_offsets_and_arrays() {
    Assumptions.assumeTrue(s.hasSvm(), "the device has no shared virtual memory");
    Pointer shared = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 256, 0);
    clEnqueueSVMMemcpy(
        s.queue,
        true,
        shared.withByteOffset(124),
        Pointer.to(ints(1, 2, 3, 4, 5)),
        20,
        0,
        null,
        null);
    cl_kernel scale = s.kernel("scale");
    clSetKernelArgSVMPointer(scale, 0, shared.withByteOffset(128));
    clSetKernelArg(scale, 1, 4, Pointer.to(ints(10)));
    launch(scale);
    int[] back = new int[3];
    clEnqueueSVMMemcpy(
        s.queue, true, Pointer.to(back), shared.withByteOffset(124), 12, 0, null, null);
    assertThat(back).containsExactly(1, 20, 30);
    assertFails(
        CL_INVALID_ARG_VALUE, () -> clSetKernelArgSVMPointer(scale, 0, shared.withByteOffset(257)));
    assertFails(CL_INVALID_ARG_VALUE, () -> clSetKernelArgSVMPointer(scale, 0, Pointer.to(back)));
    assertFails(
        CL_INVALID_VALUE, () -> clEnqueueSVMMemFill(s.queue, shared, null, 4, 4, 0, null, null));
    clSVMFree(s.context, shared);
  }

  @Test
  void a_context_without_devices_is_a_failure() {
    assertFails(
        CL_DEVICE_NOT_FOUND,
        () -> clCreateContextFromType(null, CL_DEVICE_TYPE_ACCELERATOR, null, null, null));
  }

  @Test
  void a_kernel_gets_no_null_image_or_sampler_and_no_more_local_memory_than_there_is() {
    assertFails(
        CL_INVALID_MEM_OBJECT,
        () -> clSetKernelArg(s.kernel("sample"), 0, 8, Pointer.to(new cl_mem())));
    assertFails(
        CL_INVALID_SAMPLER,
        () -> clSetKernelArg(s.kernel("sample"), 1, 8, Pointer.to(new cl_sampler())));
    cl_kernel sum = s.kernel("sum");
    clSetKernelArg(sum, 0, 8, Pointer.to(s.upload(1, 2, 3, 4)));
    clSetKernelArg(sum, 1, 1 << 30, null);
    clSetKernelArg(sum, 2, 8, Pointer.to(new cl_mem()));
    assertFails(CL_OUT_OF_RESOURCES, () -> launch(sum));
  }

  @Test
  void mipmaps_need_a_driver_that_has_them() {
    cl_image_desc desc = new cl_image_desc();
    desc.image_type = CL_MEM_OBJECT_IMAGE1D;
    desc.image_width = 4;
    desc.num_mip_levels = 2;
    Assumptions.assumeTrue(Queries.isPocl(s.context.getNativePointer()), "the driver is not PoCL");
    assertFails(
        CL_INVALID_IMAGE_DESCRIPTOR,
        () -> clCreateImage(s.context, 0, Images.format(), desc, null, null));
  }

  @Test
  void a_made_up_platform_is_refused() {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL_CONTEXT_PLATFORM, 255);
    assertFails(
        CL_INVALID_PLATFORM,
        () -> clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, null, null, null));
  }

  @Test
  void random_rectangles_touch_the_same_bytes_of_an_array_as_of_a_direct_buffer() {
    Random random = new Random(5);
    cl_mem data = s.upload(random.ints(64).toArray());
    setExceptionsEnabled(false);
    int accepted = 0;
    for (int round = 0; round < 400; round++) {
      long[] origin = random.longs(3, 0, 2).toArray();
      long[] region = random.longs(3, 1, 5).toArray();
      long row = random.nextInt(8);
      long slice = row * random.nextInt(7);
      int[] array = new int[12];
      ByteBuffer buffer = direct(array);
      Set<Integer> statuses = new HashSet<>();
      for (Pointer host : List.of(Pointer.to(array), Pointer.to(buffer))) {
        statuses.add(
            clEnqueueReadBufferRect(
                s.queue,
                data,
                true,
                origin,
                origin,
                region,
                0,
                0,
                row,
                slice,
                host.withByteOffset(1),
                0,
                null,
                null));
      }
      assertThat(statuses).hasSize(1);
      assertThat(array).isEqualTo(ints(buffer));
      accepted += statuses.contains(CL_SUCCESS) ? 1 : 0;
    }
    assertThat(accepted).isBetween(50, 350);
  }
}
