package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import java.nio.*;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import programs.*;

/** {@code CL_MEM_USE_HOST_PTR} on an array, with the collector free to move it. */
class HeapStorageTest extends OnDevice {
  private cl_mem on(int[] array) {
    cl_mem data =
        clCreateBuffer(
            s.context,
            CL_MEM_USE_HOST_PTR,
            4L * array.length - 4,
            Pointer.to(array).withByteOffset(4),
            null);
    System.gc();
    return data;
  }

  @Test
  void a_mapping_brings_the_array_up_to_date_and_takes_changes_made_through_either() {
    int[] array = {9, 1, 2, 3, 4};
    cl_mem data = on(array);
    s.scale(s.program, data, 2);
    ByteBuffer mapped =
        clEnqueueMapBuffer(
            s.queue, data, true, CL_MAP_READ | CL_MAP_WRITE, 0, 16, 0, null, null, null);
    assertThat(array).containsExactly(9, 2, 4, 6, 8);
    array[1] = 100;
    mapped.order(ByteOrder.nativeOrder()).putInt(4, 200);
    clEnqueueUnmapMemObject(s.queue, data, mapped, 0, null, null);
    assertThat(s.download(data, 4)).containsExactly(100, 200, 6, 8);
    assertThat(array).containsExactly(9, 100, 200, 6, 8);
    clReleaseMemObject(data);
  }

  @Test
  void on_a_device_in_the_hosts_memory_it_is_the_storage_as_in_c() {
    Assumptions.assumeTrue(
        Queries.sharesMemory(s.device.getNativePointer()), "the device has memory of its own");
    int[] array = new Random(3).ints(20_000).toArray();
    int[] expected = array.clone();
    cl_mem data = on(array);
    for (int round = 0; round < 3; round++) {
      array[2] = expected[2] = round;
      array[19_999] = expected[19_999] = -round;
      s.scale(s.program, data, 3);
      clFinish(s.queue);
      IntStream.rangeClosed(1, 4).forEach(i -> expected[i] *= 3);
      assertThat(array).isEqualTo(expected);
    }
    assertThat(s.download(data, 19_999)).isEqualTo(Arrays.copyOfRange(expected, 1, 20_000));
    clReleaseMemObject(data);
  }

  @Test
  void reading_back_into_the_same_array_loses_no_later_result() {
    int[] array = {9, 1, 2, 3, 4};
    cl_mem data = on(array);
    for (int round = 0; round < 2; round++) {
      s.scale(s.program, data, -2);
      read(data, 0, 16, Pointer.to(array).withByteOffset(4));
    }
    assertThat(array).containsExactly(9, 4, 8, 12, 16);
    clReleaseMemObject(data);
  }

  @Test
  void an_image_takes_its_pixels_from_the_array() {
    cl_mem image =
        clCreateImage2D(
            s.context,
            CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
            new cl_image_format[] {Images.format()},
            2,
            2,
            0,
            Pointer.to(ints(1, 2, 3, 4)),
            null);
    System.gc();
    int[] pixels = new int[4];
    clEnqueueReadImage(
        s.queue, image, true, at(0, 0, 0), at(2, 2, 1), 0, 0, Pointer.to(pixels), 0, null, null);
    assertThat(pixels).containsExactly(1, 2, 3, 4);
    clReleaseMemObject(image);
  }
}
