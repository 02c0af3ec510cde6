package org.jocl;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import programs.Images;
import programs.Session;

/** The calls that make several of the driver's, or hold something of the layer's own. */
final class Operations {
  /** The driver's failures, as against the errors that would blame the program. */
  private static final Set<Integer> FAULTS =
      Set.of(
          CL_OUT_OF_RESOURCES,
          CL_OUT_OF_HOST_MEMORY,
          CL_MEM_OBJECT_ALLOCATION_FAILURE,
          CL_MAP_FAILURE,
          CL_COMPILER_NOT_AVAILABLE,
          CL_BUILD_PROGRAM_FAILURE,
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

  private static final long[] FOUR = {4};
  private static final long[] ZERO = {0, 0, 0};

  private final Session s = new Session();
  private final cl_program untyped = s.build(Session.SOURCE, "-w");
  private final int[] large = new Random(4).ints((1 << 20) + 2).toArray();
  private final FaultSweep sweep =
      new FaultSweep(
          e ->
              e instanceof CLException failure
                  && (FAULTS.contains(failure.getStatus())
                      || String.valueOf(e.getMessage()).endsWith("allocate SVM pointer")));

  private Operations() {}

  public static void main(String[] args) {
    new Operations().sweepAll();
  }

  private void sweepAll() {
    sweep("contexts", this::contexts);
    sweep("binaries", this::binaries);
    sweep("a failed build", this::failedBuild);
    sweep("staged transfers", this::stagedTransfers);
    sweep("large transfers", this::largeTransfers);
    sweep("pending transfers", this::pendingTransfers);
    sweep("an array as storage", this::arrayAsStorage);
    sweep("a direct buffer as storage", this::bufferAsStorage);
    sweep("images", this::images);
    sweep("typed arguments", a -> arguments(a, s.program));
    sweep("untyped arguments", a -> arguments(a, untyped));
    sweep("shared memory", this::sharedMemory);
    sweep("a native kernel", this::nativeKernel);
    sweep("an early release", this::earlyRelease);
    sweep("callbacks", this::callbacks);
    sweep.finish();
  }

  private void sweep(String name, Consumer<Attempt> operation) {
    sweep.sweep(name, () -> new Attempt(s, operation));
  }

  private void contexts(Attempt a) {
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL_CONTEXT_PLATFORM, s.platform);
    cl_device_id[] devices = {s.device};
    cl_context context =
        a.own(clCreateContext(properties, 1, devices, (text, p, n, data) -> {}, null, null));
    cl_device_id member = new cl_device_id();
    clGetContextInfo(context, CL_CONTEXT_DEVICES, 8, Pointer.to(member), null);
    assertThat(member).isEqualTo(s.device);
    cl_command_queue queue = a.own(clCreateCommandQueue(context, member, 0, null));
    cl_context owner = new cl_context();
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, 8, Pointer.to(owner), null);
    clRetainContext(owner);
    assertThat(a.own(owner)).isEqualTo(context);
  }

  private void binaries(Attempt a) {
    long[] size = {0};
    clGetProgramInfo(untyped, CL_PROGRAM_BINARY_SIZES, 8, Pointer.to(size), null);
    byte[] binary = new byte[(int) size[0]];
    clGetProgramInfo(untyped, CL_PROGRAM_BINARIES, 8, Pointer.to(Pointer.to(binary)), null);
    assertThat(binary).startsWith('p', 'o', 'c', 'l');
  }

  private void failedBuild(Attempt a) {
    cl_program program =
        a.own(clCreateProgramWithSource(s.context, 1, new String[] {"#error no"}, null, null));
    try {
      clBuildProgram(program, 0, null, null, null, null);
      fail("it was built");
    } catch (CLException e) {
      if (e.getStatus() != CL_BUILD_PROGRAM_FAILURE) {
        throw e;
      }
    }
  }

  private void stagedTransfers(Attempt a) {
    cl_mem data = a.upload(0, 0, 0, 0);
    clEnqueueWriteBuffer(a.queue, data, true, 4, 12, Pointer.to(ints(1, 2, 3)), 0, null, null);
    int[] back = {7, 7, 7};
    Pointer to = Pointer.to(back);
    clEnqueueReadBufferRect(
        a.queue, data, true, at(4, 0, 0), ZERO, at(4, 2, 1), 8, 0, 8, 0, to, 0, null, a.event());
    assertThat(back).containsExactly(1, 7, 3);
  }

  private void largeTransfers(Attempt a) {
    int count = large.length - 2;
    cl_mem data = a.upload(new int[large.length]);
    cl_event[] before = {a.event()};
    clEnqueueMarker(a.queue, before[0]);
    Pointer from = Pointer.to(large).withByteOffset(4);
    clEnqueueWriteBuffer(a.queue, data, true, 8, 4L * count, from, 1, before, null);
    int[] back = new int[count];
    clEnqueueReadBuffer(a.queue, data, true, 4, 4L * count, Pointer.to(back), 0, null, null);
    assertThat(back[0] == 0 && Arrays.equals(back, 1, count, large, 1, count)).isTrue();
  }

  private void pendingTransfers(Attempt a) {
    cl_mem data = a.upload(0, 0);
    cl_event[] gate = a.gate();
    cl_event[] written = {a.event()};
    cl_event read = a.event();
    ByteBuffer back = direct(0, 0);
    clEnqueueWriteBuffer(a.queue, data, false, 0, 8, Pointer.to(direct(1, 2)), 1, gate, written[0]);
    clEnqueueReadBuffer(a.queue, data, false, 0, 8, Pointer.to(back), 1, written, read);
    a.open(gate);
    a.await(read);
    assertThat(ints(back)).containsExactly(1, 2);
  }

  private void arrayAsStorage(Attempt a) {
    int[] array = {1, 2, 3, 4};
    doubleAndMap(a, Pointer.to(array));
    assertThat(array).containsExactly(2, 4, 6, 8);
  }

  private void bufferAsStorage(Attempt a) {
    ByteBuffer buffer = direct(1, 2, 3, 4);
    doubleAndMap(a, Pointer.to(buffer));
    assertThat(ints(buffer)).containsExactly(2, 4, 6, 8);
  }

  private void doubleAndMap(Attempt a, Pointer storage) {
    cl_mem data = a.own(clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, 16, storage, null));
    cl_kernel scale = doubler(a, data);
    cl_event[] done = {a.event()};
    clEnqueueNDRangeKernel(a.queue, scale, 1, null, FOUR, null, 0, null, done[0]);
    a.await(done[0]);
    ByteBuffer mapped =
        clEnqueueMapBuffer(a.queue, data, true, CL_MAP_READ, 0, 16, 0, null, a.event(), null);
    clEnqueueUnmapMemObject(a.queue, data, mapped, 0, null, null);
  }

  private cl_kernel doubler(Attempt a, cl_mem data) {
    cl_kernel scale = a.own(clCreateKernel(s.program, "scale", null));
    clSetKernelArg(scale, 0, Sizeof.cl_mem, Pointer.to(data));
    clSetKernelArg(scale, 1, Sizeof.cl_int, Pointer.to(ints(2)));
    return scale;
  }

  private void images(Attempt a) {
    cl_image_format[] format = {Images.format()};
    cl_mem image = a.own(clCreateImage2D(s.context, 0, format, 2, 1, 0, null, null));
    long[] row = at(2, 1, 1);
    clEnqueueWriteImage(
        a.queue, image, true, ZERO, row, 0, 0, Pointer.to(ints(1, 2)), 0, null, null);
    cl_mem copy = a.upload(0, 0);
    clEnqueueCopyImageToBuffer(a.queue, image, copy, ZERO, row, 0, 0, null, null);
    assertThat(a.download(copy, 2)).containsExactly(1, 2);
    ByteBuffer mapped =
        clEnqueueMapImage(
            a.queue, image, true, CL_MAP_READ, ZERO, row, null, null, 0, null, a.event(), null);
    assertThat(ints(mapped)).containsExactly(1, 2);
    clEnqueueUnmapMemObject(a.queue, image, mapped, 0, null, null);
  }

  /** No fault may switch off a guard, for this call or for a later one. */
  private void arguments(Attempt a, cl_program program) {
    cl_kernel sum = a.own(clCreateKernel(program, "sum", null));
    for (int round = 0; round < 2; round++) {
      assertThatExceptionOfType(CLException.class)
          .isThrownBy(() -> clSetKernelArg(sum, 0, 8, Pointer.to(new long[] {8})));
    }
    cl_mem out = a.upload(0);
    clSetKernelArg(sum, 0, 8, Pointer.to(a.upload(1, 2, 3, 4)));
    clSetKernelArg(sum, 1, 1 << 30, null);
    clSetKernelArg(sum, 2, 8, Pointer.to(out));
    assertThatExceptionOfType(CLException.class)
        .isThrownBy(() -> clEnqueueTask(a.queue, sum, 0, null, null));
    clSetKernelArg(sum, 1, 16, null);
    clEnqueueNDRangeKernel(a.queue, sum, 1, null, FOUR, FOUR, 0, null, null);
    assertThat(a.download(out, 1)).containsExactly(10);
  }

  private void sharedMemory(Attempt a) {
    Pointer shared = a.own(clSVMAlloc(s.context, CL_MEM_READ_WRITE, 8, 0));
    ByteBuffer view = shared.getByteBuffer(0, 8);
    cl_event[] filled = {a.event()};
    clEnqueueSVMMemFill(a.queue, shared, Pointer.to(ints(3)), 4, 8, 0, null, filled[0]);
    int[] back = new int[2];
    clEnqueueSVMMemcpy(a.queue, true, Pointer.to(back), shared, 8, 1, filled, null);
    assertThat(back).containsExactly(3, 3);

    cl_event[] gate = a.gate();
    cl_event[] refilled = {a.event()};
    cl_event freed = a.event();
    clEnqueueSVMMemFill(a.queue, shared, Pointer.to(ints(4)), 4, 8, 1, gate, refilled[0]);
    clSVMFree(s.context, shared);
    Pointer[] other = {a.own(clSVMAlloc(s.context, CL_MEM_READ_WRITE, 8, 0))};
    clEnqueueSVMFree(a.queue, 1, other, null, null, 1, refilled, freed);
    assertThat(view.limit()).as("the memory of a pending command").isEqualTo(8);
    a.open(gate);
    a.await(freed);
  }

  private void nativeKernel(Attempt a) {
    CompletableFuture<Object> ran = new CompletableFuture<>();
    cl_event done = a.event();
    clEnqueueNativeKernel(a.queue, ran::complete, "given", 0, 0, null, null, 0, null, done);
    a.await(done);
    assertThat(ran).isCompletedWithValue("given");
  }

  private void earlyRelease(Attempt a) {
    cl_mem data = a.upload(1, 2, 3, 4);
    cl_event[] gate = a.gate();
    cl_kernel scale = doubler(a, data);
    cl_event done = a.event();
    clEnqueueNDRangeKernel(a.queue, scale, 1, null, FOUR, null, 1, gate, done);
    clReleaseKernel(scale);
    a.open(gate);
    a.await(done);
    assertThat(a.download(data, 4)).containsExactly(2, 4, 6, 8);
  }

  private void callbacks(Attempt a) {
    cl_mem data = a.upload(0);
    CompletableFuture<Integer> heard = new CompletableFuture<>();
    CompletableFuture<Object> deleted = new CompletableFuture<>();
    clSetMemObjectDestructorCallback(data, (memory, given) -> deleted.complete(given), "given");
    cl_event[] gate = a.gate();
    cl_event filled = a.event();
    clEnqueueFillBuffer(a.queue, data, Pointer.to(ints(5)), 4, 0, 4, 1, gate, filled);
    clSetEventCallback(filled, CL_COMPLETE, (event, status, given) -> heard.complete(status), null);
    a.open(gate);
    clFlush(a.queue);
    int status = heard.orTimeout(10, SECONDS).join();
    FakeGpu.spare(() -> assertThat(status).isEqualTo(Queries.progress(filled.nativePointer)));
    clReleaseEvent(filled);
    clReleaseMemObject(data);
    assertThat(deleted.orTimeout(10, SECONDS).join()).isEqualTo("given");
  }
}
