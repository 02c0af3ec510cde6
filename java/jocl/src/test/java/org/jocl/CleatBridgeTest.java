package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static org.jocl.CleatBridge.*;
import static programs.Session.*;

import cleat.Engine;
import cleat.KeyType;
import cleat.cl.CLBuffer;
import cleat.cl.CLContext;
import cleat.cl.Range;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import programs.Images;

class CleatBridgeTest extends OnDevice {
  @Test
  void cleat_sorts_a_programs_own_buffer_and_leaves_its_references_alone() {
    int[] values = new Random(6).ints(1000).toArray();
    cl_mem keys = s.upload(values);
    try (CLContext cl = toCleat(s.context);
        Engine engine = Engine.wrap(toCleat(cl, s.queue))) {
      engine.sort(toCleatBuffer(cl, keys), KeyType.I32);
    }
    Arrays.sort(values);
    assertThat(s.download(keys, values.length)).isEqualTo(values);
    clReleaseMemObject(keys);
  }

  @Test
  void cleat_launches_a_programs_kernel_on_a_buffer_that_the_program_has_released() {
    try (CLContext cl = toCleat(s.context)) {
      cl_mem data = s.upload(1, 2, 3, 4);
      CLBuffer buffer = toCleatBuffer(cl, data);
      clReleaseMemObject(data);
      toCleat(cl, s.queue).launch(toCleat(cl, s.kernel("scale")), Range.of(4), buffer, 5);
      assertThat(s.download(toJocl(buffer), 4)).containsExactly(5, 10, 15, 20);
    }
  }

  @Test
  void handles_outlive_the_objects_that_they_came_from_until_released() {
    CLBuffer buffer;
    cl_mem data;
    cl_kernel scale;
    cl_command_queue queue;
    try (CLContext cl = CLContext.create(toCleat(s.device))) {
      buffer = cl.upload(ints(1, 2));
      data = toJocl(buffer);
      queue = toJocl(cl.createQueue());
      scale = toJocl(cl.build("kernel void scale(global int *p) { p[1] *= 7; }").kernel("scale"));
    }
    clSetKernelArg(scale, 0, Sizeof.cl_mem, Pointer.to(data));
    clEnqueueTask(queue, scale, 0, null, null);
    int[] back = new int[2];
    clEnqueueReadBuffer(queue, data, true, 0, 8, Pointer.to(back), 0, null, null);
    assertThat(back).containsExactly(1, 14);
    clReleaseKernel(scale);
    clReleaseCommandQueue(queue);
    clReleaseMemObject(data);
    assertFails(CL_INVALID_MEM_OBJECT, () -> clReleaseMemObject(data));
    assertThatIllegalStateException().isThrownBy(() -> toJocl(buffer));
  }

  @Test
  void every_kind_comes_back_as_the_same_handle() {
    cl_mem image =
        clCreateImage2D(s.context, 0, new cl_image_format[] {Images.format()}, 1, 1, 0, null, null);
    cl_sampler sampler =
        clCreateSampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null);
    cl_event event = new cl_event();
    clEnqueueMarker(s.queue, event);
    clFinish(s.queue);
    try (CLContext cl = toCleat(s.context)) {
      assertThat(toJocl(toCleat(s.platform))).isEqualTo(s.platform);
      assertThat(toJocl(toCleat(s.device))).isEqualTo(s.device);
      assertThat(toJocl(cl)).isEqualTo(s.context);
      assertThat(toJocl(toCleat(cl, s.program))).isEqualTo(s.program);
      assertThat(toJocl(toCleat(cl, sampler))).isEqualTo(sampler);
      assertThat(toJocl(toCleat(cl, event))).isEqualTo(event);
      assertThat(toJocl(toCleatImage(cl, image))).isEqualTo(image);
      assertThatIllegalArgumentException().isThrownBy(() -> toCleatPipe(cl, image));
      assertFails(CL_INVALID_MEM_OBJECT, () -> toCleatBuffer(cl, new cl_mem()));
    }
  }
}
