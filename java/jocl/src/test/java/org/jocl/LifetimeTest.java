package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import cleat.internal.opencl.Shortcuts;
import java.lang.ref.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntSupplier;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Session;

/** Objects and memory that are used after their end, or outlive what names them. */
class LifetimeTest extends OnDevice {
  @Test
  void a_second_release_is_refused() {
    cl_context context = clCreateContext(null, 1, new cl_device_id[] {s.device}, null, null, null);
    cl_command_queue queue = clCreateCommandQueue(context, s.device, 0, null);
    cl_mem data = s.upload(1);
    cl_sampler sampler = clCreateSampler(context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null);
    cl_program program = s.build("kernel void k() {}", null);
    cl_kernel kernel = clCreateKernel(program, "k", null);
    cl_event event = new cl_event();
    clEnqueueMarker(queue, event);
    clFinish(queue);
    // Parents first, while their children still keep them in the driver.
    releaseTwice(
        CL_INVALID_CONTEXT, () -> clReleaseContext(context), () -> clRetainContext(context));
    releaseTwice(
        CL_INVALID_COMMAND_QUEUE, () -> clReleaseCommandQueue(queue), () -> clFinish(queue));
    releaseTwice(
        CL_INVALID_PROGRAM,
        () -> clReleaseProgram(program),
        () -> clCreateKernel(program, "k", null));
    releaseTwice(
        CL_INVALID_KERNEL,
        () -> clReleaseKernel(kernel),
        () -> clSetKernelArg(kernel, 0, 4, Pointer.to(ints(1))));
    releaseTwice(CL_INVALID_MEM_OBJECT, () -> clReleaseMemObject(data), () -> s.download(data, 1));
    releaseTwice(
        CL_INVALID_SAMPLER, () -> clReleaseSampler(sampler), () -> clRetainSampler(sampler));
    releaseTwice(
        CL_INVALID_EVENT,
        () -> clReleaseEvent(event),
        () -> clWaitForEvents(1, new cl_event[] {event}));
    assertFails(
        CL_INVALID_EVENT_WAIT_LIST,
        () -> clEnqueueMarkerWithWaitList(s.queue, 1, new cl_event[] {event}, null));
  }

  private static void releaseTwice(int status, Runnable release, Runnable use) {
    release.run();
    assertFails(status, release);
    assertFails(status, use);
  }

  @Test
  void a_sub_device_lasts_while_the_driver_has_a_queue_on_it() throws InterruptedException {
    Assumptions.assumeTrue(Queries.isPocl(s.context.nativePointer), "the driver is not PoCL");
    cl_device_id[] parts = s.subDevices();
    IntSupplier references =
        () -> Queries.integer(Shortcuts.DEVICE, parts[0].nativePointer, CL_DEVICE_REFERENCE_COUNT);

    cl_context context = clCreateContext(null, 1, parts, null, null, null);
    cl_command_queue queue = clCreateCommandQueue(context, parts[0], 0, null);
    clReleaseContext(context);
    assertThat(references.getAsInt()).isGreaterThan(1);
    clReleaseCommandQueue(queue);
    for (int i = 0; i < 3000 && references.getAsInt() > 1; i++) {
      Thread.sleep(10);
    }
    assertThat(references.getAsInt()).isOne();
    Arrays.stream(parts).forEach(CL::clReleaseDevice);
  }

  @Test
  void a_stale_handle_does_not_reach_the_object_that_took_its_address() {
    for (int i = 0; i < 50; i++) {
      cl_mem stale = s.upload(1);
      clReleaseMemObject(stale);
      cl_mem fresh = s.upload(2);
      assertFails(CL_INVALID_MEM_OBJECT, () -> clReleaseMemObject(stale));
      assertThat(s.download(fresh, 1)).containsExactly(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void a_query_lends_its_handle_for_as_long_as_the_asked_object_lives(boolean releasedFirst) {
    cl_program program = s.build("kernel void k() {}", null);
    cl_kernel kernel = clCreateKernel(program, "k", null);
    if (releasedFirst) {
      assumeNotIntel("refuses a released object, even one that a child keeps");
      clReleaseProgram(program);
    }
    cl_program lent = new cl_program();
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, 8, Pointer.to(lent), null);
    if (!releasedFirst) {
      clReleaseProgram(program);
    }
    assertThat(clReleaseKernel(clCreateKernel(lent, "k", null))).isZero();
    assertFails(CL_INVALID_PROGRAM, () -> clReleaseProgram(lent));
    clReleaseKernel(kernel);
    assertFails(CL_INVALID_PROGRAM, () -> clRetainProgram(lent));
  }

  @Test
  void children_work_on_after_the_release_of_their_context() {
    Session own = new Session();
    cl_mem data = own.upload(1, 2, 3, 4);
    cl_kernel scale = own.kernel("scale");
    clReleaseProgram(own.program);
    clReleaseContext(own.context);
    clSetKernelArg(scale, 0, 8, Pointer.to(data));
    clSetKernelArg(scale, 1, 4, Pointer.to(ints(2)));
    cl_event[] scaled = {new cl_event()};
    clEnqueueNDRangeKernel(own.queue, scale, 1, null, new long[] {4}, null, 0, null, scaled[0]);
    clEnqueueWaitForEvents(own.queue, 1, scaled);
    assertThat(own.download(data, 4)).containsExactly(2, 4, 6, 8);
    assertThat(clReleaseEvent(scaled[0]) | clReleaseCommandQueue(own.queue)).isZero();
    assertThat(clReleaseMemObject(data) | clReleaseKernel(scale)).isZero();
  }

  @Test
  void a_kernel_with_a_released_argument_is_not_launched() {
    cl_kernel kernel = s.kernel("scale");
    cl_mem data = s.upload(1, 2, 3, 4);
    clSetKernelArg(kernel, 0, 8, Pointer.to(data));
    clSetKernelArg(kernel, 1, 4, Pointer.to(ints(2)));
    clReleaseMemObject(data);
    assertFails(CL_INVALID_KERNEL_ARGS, () -> launch(kernel));
    assertFails(CL_INVALID_MEM_OBJECT, () -> clSetKernelArg(kernel, 0, 8, Pointer.to(data)));
    cl_mem other = s.upload(1, 2, 3, 4);
    clSetKernelArg(kernel, 0, 8, Pointer.to(other));
    launch(kernel);
    assertThat(s.download(other, 4)).containsExactly(2, 4, 6, 8);
  }

  @Test
  void a_release_that_races_with_calls_ends_them_with_an_error() throws Exception {
    setExceptionsEnabled(false);
    for (int round = 0; round < 200; round++) {
      cl_mem data = s.upload(1, 2, 3, 4);
      CompletableFuture<Integer> other =
          CompletableFuture.supplyAsync(() -> clReleaseMemObject(data));
      assertThat(read(data, 0, 16, Pointer.to(new int[4]))).isIn(CL_SUCCESS, CL_INVALID_MEM_OBJECT);
      assertThat(List.of(clReleaseMemObject(data), other.get()))
          .containsExactlyInAnyOrder(CL_SUCCESS, CL_INVALID_MEM_OBJECT);
    }
  }

  @Test
  void a_pending_transfer_keeps_its_buffer_without_a_thread_and_then_lets_go() {
    cl_mem data = s.upload(0);
    cl_event gate = gate();
    int threads = Thread.activeCount();
    List<WeakReference<ByteBuffer>> buffers =
        IntStream.range(0, 100).mapToObj(i -> writeLater(data, i)).toList();
    System.gc();
    assertThat(buffers).noneMatch(buffer -> buffer.refersTo(null));
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(threads);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assertThat(s.download(data, 1)).containsExactly(99);
    System.gc();
    assertThat(buffers).allMatch(buffer -> buffer.refersTo(null));
  }

  private WeakReference<ByteBuffer> writeLater(cl_mem data, int value) {
    ByteBuffer buffer = direct(value);
    clEnqueueWriteBuffer(s.queue, data, false, 0, 4, Pointer.to(buffer), 0, null, null);
    return new WeakReference<>(buffer);
  }

  @Test
  void the_collector_runs_while_a_read_into_an_array_waits() throws Exception {
    for (int count : List.of(1, 1 << 20)) {
      int[] values = new Random(2).ints(count).toArray();
      cl_mem data = s.upload(values);
      cl_event gate = gate();
      CompletableFuture<int[]> read = CompletableFuture.supplyAsync(() -> s.download(data, count));
      Thread.sleep(50);
      WeakReference<Object> garbage = new WeakReference<>(new Object());
      System.gc();
      assertThat(garbage.refersTo(null) && !read.isDone()).isTrue();
      clSetUserEventStatus(gate, CL_COMPLETE);
      assertThat(Arrays.equals(read.get(), values)).isTrue();
    }
  }

  @Test
  void a_read_behind_a_failed_event_leaves_no_stray_bytes() throws Exception {
    assumeNotIntel("runs the commands behind a failed event");
    cl_command_queue queue = clCreateCommandQueue(s.context, s.device, 0, null);
    cl_mem data = s.upload(1, 2);
    cl_event[] failing = {clCreateUserEvent(s.context, null)};
    int[] array = {7, 7};
    setExceptionsEnabled(false);
    Future<Integer> read =
        CompletableFuture.supplyAsync(
            () ->
                clEnqueueReadBuffer(queue, data, true, 0, 8, Pointer.to(array), 1, failing, null));
    Thread.sleep(100);
    clSetUserEventStatus(failing[0], -1);
    assertThat(read.get()).isEqualTo(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assertThat(array).containsExactly(7, 7);
  }

  @Test
  void a_failed_event_cancels_commands_whose_events_nobody_keeps() {
    cl_mem data = s.upload(1, 2, 3, 4);
    cl_kernel scale = s.kernel("scale");
    clSetKernelArg(scale, 0, 8, Pointer.to(data));
    clSetKernelArg(scale, 1, 4, Pointer.to(ints(2)));
    Assumptions.assumeTrue(Queries.isPocl(s.context.nativePointer), "the driver is not PoCL");
    for (int round = 0; round < 50; round++) {
      cl_command_queue queue = clCreateCommandQueue(s.context, s.device, 0, null);
      cl_event[] failing = {clCreateUserEvent(s.context, null)};
      cl_event filled = new cl_event();
      clEnqueueWaitForEvents(queue, 1, failing);
      clEnqueueFillBuffer(queue, data, Pointer.to(ints(0)), 4, 0, 4, 0, null, filled);
      clReleaseEvent(filled);
      clEnqueueBarrier(queue);
      clEnqueueNDRangeKernel(queue, scale, 1, null, new long[] {4}, null, 0, null, null);
      cl_event last = new cl_event();
      clEnqueueMarker(queue, last);
      clSetUserEventStatus(failing[0], -1);
      assertThat(Queries.progress(last.nativePointer)).isNegative();
      clReleaseEvent(last);
      clReleaseEvent(failing[0]);
      clReleaseCommandQueue(queue);
    }
  }

  @Test
  void a_mapping_is_emptied_when_its_memory_goes() {
    cl_mem data = s.upload(1);
    ByteBuffer mapped =
        clEnqueueMapBuffer(s.queue, data, true, CL_MAP_READ, 0, 4, 0, null, null, null);
    assertFails(
        CL_INVALID_VALUE,
        () -> clEnqueueUnmapMemObject(s.queue, data, ByteBuffer.allocate(4), 0, null, null));
    clEnqueueUnmapMemObject(s.queue, data, mapped, 0, null, null);
    clReleaseMemObject(data);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> mapped.get(0));
  }

  @Test
  void shared_memory_that_a_kernel_reaches_indirectly_outlasts_its_launch() {
    Assumptions.assumeTrue(s.hasSvm(), "the device has no shared virtual memory");
    Pointer indirect = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0);
    ByteBuffer view = indirect.getByteBuffer(0, 16);
    cl_kernel scale = s.kernel("scale");
    clSetKernelArg(scale, 0, 8, Pointer.to(s.upload(1, 2, 3, 4)));
    clSetKernelArg(scale, 1, 4, Pointer.to(ints(2)));
    clSetKernelExecInfo(scale, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, Pointer.to(indirect));
    cl_event gate = gate();
    launch(scale);
    clSVMFree(s.context, indirect);
    int whilePending = view.limit();
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(s.queue);
    assertThat(List.of(whilePending, view.limit())).containsExactly(16, 0);
  }

  @Test
  void shared_memory_is_bounded_and_freed_once_after_its_commands() {
    Assumptions.assumeTrue(s.hasSvm(), "the device has no shared virtual memory");
    Pointer from = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 1 << 26, 0);
    Pointer to = clSVMAlloc(s.context, CL_MEM_READ_WRITE, 8, 0);
    assertFails(
        CL_INVALID_VALUE, () -> clEnqueueSVMMemcpy(s.queue, true, to, from, 9, 0, null, null));
    assertFails(CL_INVALID_VALUE, () -> clSVMFree(s.context, from.withByteOffset(8)));
    assertThatIllegalArgumentException().isThrownBy(() -> to.getByteBuffer(4, 8));

    cl_event gate = gate();
    clEnqueueSVMMemFill(s.queue, from, Pointer.to(ints(3)), 4, 4096, 0, null, null);
    clEnqueueSVMMemcpy(s.queue, false, to, from, 8, 0, null, null);
    clSVMFree(s.context, from);
    assertFails(CL_INVALID_VALUE, () -> clSVMFree(s.context, from));
    clSetUserEventStatus(gate, CL_COMPLETE);
    clEnqueueSVMMap(s.queue, true, CL_MAP_READ, to, 8, 0, null, null);
    assertThat(ints(to.getByteBuffer(0, 8))).containsExactly(3, 3);
    clEnqueueSVMUnmap(s.queue, to, 0, null, null);

    clEnqueueSVMFree(s.queue, 2, new Pointer[] {to, to}, null, null, 0, null, null);
    clFinish(s.queue);
    for (Pointer freed : List.of(from, to.withByteOffset(4))) {
      assertThatIllegalStateException().isThrownBy(() -> freed.getByteBuffer(0, 4));
      assertFails(CL_INVALID_VALUE, () -> clSetKernelArgSVMPointer(s.kernel("scale"), 0, freed));
    }
  }
}
