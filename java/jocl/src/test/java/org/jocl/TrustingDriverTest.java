package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import programs.*;

/** Mistakes that some driver takes on trust, and then ends the process. */
class TrustingDriverTest extends OnDevice {
  @Test
  void sharing_with_opengl_needs_a_context_that_shares() {
    cl_mem[] data = {s.upload(1)};
    assertFails(CL_INVALID_CONTEXT, () -> clCreateFromGLBuffer(s.context, 0, 1, null));
    assertFails(CL_INVALID_CONTEXT, () -> clCreateFromGLRenderbuffer(s.context, 0, 1, null));
    assertFails(CL_INVALID_CONTEXT, () -> clCreateFromGLTexture(s.context, 0, 0x0DE1, 0, 1, null));
    assertFails(
        CL_INVALID_CONTEXT, () -> clEnqueueAcquireGLObjects(s.queue, 1, data, 0, null, null));
    assertFails(CL_INVALID_GL_OBJECT, () -> clGetGLObjectInfo(data[0], new int[1], new int[1]));
  }

  @Test
  void a_sampler_without_properties_has_the_defaults() {
    cl_sampler sampler = clCreateSamplerWithProperties(s.context, null, null);
    assertThat(
            number((n, to, got) -> clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, n, to, got)))
        .isEqualTo(CL_FILTER_NEAREST);
  }

  @Test
  void only_buffers_and_local_memory_go_without_a_value() {
    cl_kernel sample = s.kernel("sample");
    assertFails(CL_INVALID_ARG_VALUE, () -> clSetKernelArg(sample, 0, 8, null));
    assertFails(CL_INVALID_ARG_VALUE, () -> clSetKernelArg(sample, 1, 8, null));
    assertFails(CL_INVALID_ARG_VALUE, () -> clSetKernelArg(s.kernel("scale"), 1, 4, null));
    assertFails(CL_INVALID_ARG_SIZE, () -> clSetKernelArg(sample, 2, 1 << 30, null));
    assertFails(CL_INVALID_ARG_SIZE, () -> clSetKernelArg(sample, 2, Long.MAX_VALUE, null));
    assertThat(clSetKernelArg(sample, 2, 8, null)).isZero();
  }

  @Test
  void a_kernel_without_types_takes_every_kind_of_argument() {
    cl_program untyped = s.build(Session.SOURCE, "-w");
    cl_kernel sample = clCreateKernel(untyped, "sample", null);
    cl_image_format[] format = {Images.format()};
    Pointer pixels = Pointer.to(ints(1, 2, 3, 4, 5, 6));
    cl_mem image = clCreateImage2D(s.context, CL_MEM_COPY_HOST_PTR, format, 3, 2, 0, pixels, null);
    cl_sampler sampler =
        clCreateSampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null);
    cl_mem out = s.upload(0);
    clSetKernelArg(sample, 0, 8, Pointer.to(image));
    clSetKernelArg(sample, 1, 8, Pointer.to(sampler));
    clSetKernelArg(sample, 2, 8, Pointer.to(out));
    launch(sample);
    assertThat(s.download(out, 1)).containsExactly(6);

    cl_kernel sum = clCreateKernel(untyped, "sum", null);
    long[] four = {4};
    assertFails(CL_INVALID_ARG_SIZE, () -> clSetKernelArg(sum, 0, 1 << 20, null));
    clSetKernelArg(sum, 0, 8, Pointer.to(s.upload(1, 2, 3, 4)));
    clSetKernelArg(sum, 1, 16, null);
    clSetKernelArg(sum, 2, 8, Pointer.to(out));
    clEnqueueNDRangeKernel(s.queue, sum, 1, null, four, four, 0, null, null);
    assertThat(s.download(out, 1)).containsExactly(10);
  }

  @Test
  void a_refused_argument_of_a_kernel_without_types_stays_unset() {
    cl_kernel scale = clCreateKernel(s.build(Session.SOURCE, "-w"), "scale", null);
    clSetKernelArg(scale, 1, 4, Pointer.to(ints(2)));
    assertFails(
        CL_INVALID_MEM_OBJECT, () -> clSetKernelArg(scale, 0, 8, Pointer.to(new long[] {8})));
    assertFails(CL_INVALID_KERNEL_ARGS, () -> launch(scale));
  }

  @Test
  void a_region_of_an_image_is_neither_empty_nor_beyond_it() {
    cl_image_format[] format = {Images.format()};
    cl_mem image = clCreateImage3D(s.context, 0, format, 2, 2, 2, 0, 0, null, null);
    cl_mem other = clCreateImage3D(s.context, 0, format, 4, 4, 4, 0, 0, null, null);
    Pointer host = Pointer.to(new int[64]);
    long[] origin = at(1, 0, 1);
    for (long[] region :
        List.of(at(0, 1, 32), at(1, 0, 1), at(2, 1, 1), at(1, 3, 1), at(1, 1, 2))) {
      assertFails(
          CL_INVALID_VALUE,
          () -> clEnqueueFillImage(s.queue, image, host, origin, region, 0, null, null));
      assertFails(
          CL_INVALID_VALUE,
          () -> clEnqueueCopyImage(s.queue, other, image, origin, origin, region, 0, null, null));
      assertFails(
          CL_INVALID_VALUE,
          () ->
              clEnqueueReadImage(s.queue, image, true, origin, region, 0, 0, host, 0, null, null));
    }
    assertThat(clEnqueueFillImage(s.queue, image, host, origin, at(1, 2, 1), 0, null, null))
        .isZero();
    cl_mem flat = clCreateImage2D(s.context, 0, format, 2, 2, 0, null, null);
    assertFails(
        CL_INVALID_VALUE,
        () -> clEnqueueFillImage(s.queue, flat, host, origin, at(1, 1, 1), 0, null, null));
  }

  @Test
  void only_shared_memory_is_mapped_or_filled_as_such() {
    Assumptions.assumeTrue(s.hasSvm(), "the device has no shared virtual memory");
    long abilities =
        number((n, to, got) -> clGetDeviceInfo(s.device, CL_DEVICE_SVM_CAPABILITIES, n, to, got));
    Assumptions.assumeTrue(
        (abilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0, "the device shares all memory");
    Pointer plain = Pointer.to(direct(1, 2));
    assertFails(
        CL_INVALID_VALUE,
        () -> clEnqueueSVMMap(s.queue, true, CL_MAP_READ, plain, 8, 0, null, null));
    assertFails(CL_INVALID_VALUE, () -> clEnqueueSVMUnmap(s.queue, plain, 0, null, null));
    assertFails(
        CL_INVALID_VALUE, () -> clEnqueueSVMMemFill(s.queue, plain, plain, 4, 8, 0, null, null));

    Pointer shared = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0);
    Pointer view = Pointer.to(shared.getByteBuffer(0, 16));
    clEnqueueSVMMemFill(s.queue, view, plain, 8, 16, 0, null, null);
    clEnqueueSVMMap(s.queue, true, CL_MAP_READ, view, 16, 0, null, null);
    assertThat(ints(shared.getByteBuffer(0, 16))).containsExactly(1, 2, 1, 2);
    clEnqueueSVMUnmap(s.queue, view, 0, null, null);
    clSVMFree(s.context, shared);
  }

  @Test
  void pocl_fills_no_ordinary_memory_whatever_it_claims_to_share() {
    Assumptions.assumeTrue(Queries.isPocl(s.context.nativePointer), "the driver is not PoCL");
    Pointer plain = Pointer.to(direct(1, 2));
    assertFails(
        CL_INVALID_VALUE, () -> clEnqueueSVMMemFill(s.queue, plain, plain, 4, 8, 0, null, null));
  }

  @Test
  void on_pocl_a_command_on_shared_memory_has_an_event_or_an_error() {
    Assumptions.assumeTrue(Queries.isPocl(s.context.nativePointer), "the driver is not PoCL");
    Pointer shared = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0);
    cl_event[] done = {new cl_event()};
    assertFails(
        CL_MEM_COPY_OVERLAP,
        () -> clEnqueueSVMMemcpy(s.queue, false, shared, shared, 8, 0, null, done[0]));
    assertThat(done[0].getNativePointer()).isZero();
    // Nothing is mapped.
    clEnqueueSVMUnmap(s.queue, shared, 0, null, done[0]);
    assertThat(clWaitForEvents(1, done)).isZero();
    clSVMFree(s.context, shared);
  }

  @Test
  void an_image_with_slices_has_a_width() {
    cl_image_format[] format = {Images.format()};
    assertFails(
        CL_INVALID_IMAGE_SIZE,
        () -> clCreateImage3D(s.context, 0, format, 0, 1, 1, 0, 4, null, null));
  }

  @Test
  void a_bad_wait_list_leaves_nothing_in_the_queue() {
    Assumptions.assumeFalse(Queries.isNvidia(s.context.nativePointer), "the driver is NVIDIA's");
    cl_context other = clCreateContext(null, 1, new cl_device_id[] {s.device}, null, null, null);
    cl_event[] foreign = {clCreateUserEvent(other, null)};
    clSetUserEventStatus(foreign[0], CL_COMPLETE);
    cl_mem data = s.upload(1, 2);
    cl_event done = new cl_event();
    assertFails(
        CL_INVALID_EVENT_WAIT_LIST,
        () -> clEnqueueCopyBuffer(s.queue, data, data, 0, 4, 4, 0, foreign, done));
    assertFails(
        CL_INVALID_CONTEXT,
        () -> clEnqueueCopyBuffer(s.queue, data, data, 0, 4, 4, 1, foreign, done));
    assertFails(CL_INVALID_CONTEXT, () -> clEnqueueMarkerWithWaitList(s.queue, 1, foreign, done));
    assertFails(CL_INVALID_CONTEXT, () -> clEnqueueWaitForEvents(s.queue, 1, foreign));
    assertThat(s.download(data, 2)).containsExactly(1, 2);
  }

  @Test
  void built_in_kernels_must_be_the_devices() {
    cl_device_id[] devices = {s.device};
    for (String names : List.of("absent", "pocl.add.i8;absent", ";", " ")) {
      assertThatThrownBy(
              () -> clCreateProgramWithBuiltInKernels(s.context, 1, devices, names, null))
          .hasMessageStartingWith("CL_INVALID_VALUE: \"" + names + "\" is not among the built-in");
    }
  }

  @Test
  void objects_of_two_platforms_do_not_mix(@TempDir Path folder) throws Exception {
    String driver = Commands.compile("recording_driver.c", folder.resolve("librecording.so"));
    String classes = Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS);
    ProcessBuilder java = Commands.java("-cp", classes, Mixer.class.getName());
    java.environment().merge("OCL_ICD_FILENAMES", driver, (usual, added) -> usual + ":" + added);
    assertThat(Commands.run(java))
        .filteredOn(line -> line.startsWith("CL_"))
        .containsExactly(
            "CL_INVALID_DEVICE",
            "CL_INVALID_DEVICE",
            "CL_INVALID_CONTEXT",
            "CL_INVALID_CONTEXT",
            "CL_INVALID_CONTEXT");
  }

  static final class Mixer {
    private Mixer() {}

    public static void main(String[] args) {
      Session s = new Session();
      cl_platform_id[] platforms = new cl_platform_id[16];
      clGetPlatformIDs(platforms.length, platforms, null);
      cl_device_id[] other = new cl_device_id[1];
      for (cl_platform_id platform : platforms) {
        if (platform != null
            && text((n, to, got) -> clGetPlatformInfo(platform, CL_PLATFORM_NAME, n, to, got))
                .equals("recording")) {
          clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, other, null);
        }
      }
      cl_context_properties properties = new cl_context_properties();
      properties.addProperty(CL_GL_CONTEXT_KHR, 99);
      cl_context context = clCreateContext(properties, 1, other, (a, b, c, d) -> {}, null, null);
      cl_command_queue queue = clCreateCommandQueue(context, other[0], 0, null);
      cl_mem pipe = clCreatePipe(context, 0, 4, 9, null, null);
      properties.addProperty(CL_CONTEXT_PLATFORM, s.platform);

      refused(() -> clCreateCommandQueue(s.context, other[0], 0, null));
      refused(() -> clCreateContext(properties, 1, other, null, null, null));
      refused(() -> s.download(pipe, 1));
      refused(() -> clSetKernelArg(s.kernel("scale"), 0, 8, Pointer.to(pipe)));
      refused(() -> clEnqueueTask(queue, s.kernel("scale"), 0, null, null));
    }

    private static void refused(Runnable call) {
      try {
        call.run();
      } catch (CLException e) {
        System.out.println(stringFor_errorCode(e.getStatus()));
      }
    }
  }
}
