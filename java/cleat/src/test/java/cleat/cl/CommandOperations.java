package cleat.cl;

import static cleat.cl.Rig.*;

import cleat.cl.CLCommandQueue.Migration;
import cleat.cl.CLCommandQueue.Option;
import cleat.cl.CLMapping.Mode;
import cleat.mem.IntArray;
import cleat.testing.FakeGpu;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What {@link SweepTest} sweeps of the commands. */
final class CommandOperations {
  private static final Region PIXELS = Region.of(8, 8);
  private static final Rect ROWS = Region.of(32, 8).inRowsOf(32);

  private CommandOperations() {}

  private static int[] all(int value) {
    return IntStream.range(0, COUNT).map(i -> value).toArray();
  }

  private static CLImage image(Rig r) {
    return r.given(() -> r.cl.createImage(ImageShape.of2D(8, 8), ImageFormat.RGBA8));
  }

  private static CLSharedMemory shared(Rig r) {
    return r.given(() -> r.cl.allocateShared(BYTES, CLSharedMemory.Kind.COARSE));
  }

  /** PoCL has the data even so, where a GPU would not. */
  private static void expectUnmapped() {
    check(!FakeGpu.victim().startsWith("clEnqueueUnmap"), "nothing tells of a failed unmap");
  }

  // Transfers

  static void blockingTransfers(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    r.expectWrite(buffer, array -> r.queue.write(buffer, array));
    expectRead(COUNT, array -> r.queue.read(buffer, array));
    expectRead(COUNT, array -> r.queue.read(buffer, ROWS, HostData.of(array)));
  }

  static void pendingReads(Rig r) {
    CLBuffer buffer = r.filled(COUNT);
    r.expectPendingRead(COUNT, array -> r.queue.enqueueRead(buffer, array));
  }

  static void pendingWrites(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    r.expectWrite(buffer, array -> await(r.queue.enqueueWrite(buffer, ROWS, HostData.of(array))));
  }

  static void aWriteBehindAUserEvent(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    r.expectWrite(
        buffer,
        array -> {
          try (CLUserEvent go = r.cl.createUserEvent();
              CLEvent written = r.queue.enqueueWrite(buffer, array, go)) {
            go.complete();
            written.waitFor();
          }
        });
  }

  static void offHeapTransfers(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    try (IntArray from = IntArray.copyOf(values(COUNT));
        IntArray to = IntArray.allocate(COUNT)) {
      await(r.queue.enqueueWrite(buffer, from));
      await(r.queue.enqueueRead(buffer, to));
      expect(to.toArray(), values(COUNT));
    }
  }

  static void largePendingReads(Rig r) {
    CLBuffer buffer = r.filled(MANY);
    r.expectPendingRead(MANY, array -> r.queue.enqueueRead(buffer, array));
  }

  static void largeBlockingTransfers(Rig r) {
    try (CLBuffer buffer = r.cl.upload(values(MANY))) {
      expectRead(MANY, array -> r.queue.read(buffer, array));
      r.expectWrite(buffer, array -> r.queue.write(buffer, array));
    }
  }

  // Other commands on buffers

  static void copiesAndFills(Rig r) {
    CLBuffer first = r.zeroed(COUNT);
    CLBuffer second = r.zeroed(COUNT);
    CLBuffer third = r.zeroed(COUNT);
    await(r.queue.enqueueFill(first, 0, BYTES, 7));
    await(r.queue.enqueueCopy(first, 0, second, 0, BYTES));
    await(r.queue.enqueueCopy(second, ROWS, third, ROWS));
    await(r.queue.enqueueMigrate(List.of(third), Migration.TO_DEVICE));
    r.expectIn(third, all(7));
  }

  static void commandsWithoutEvents(Rig r) {
    CLBuffer from = r.zeroed(COUNT);
    CLBuffer to = r.zeroed(COUNT);
    spared(() -> r.queue.map(from, Mode.WRITE)).close();
    r.queue.fill(from, 7);
    r.queue.copy(from, to);
    r.queue.flush();
    r.queue.finish();
    expectUnmapped();
    r.expectIn(to, all(7));
  }

  static void mappings(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    try (CLMapping mapping = r.queue.enqueueMap(buffer, 0, BYTES, Mode.WRITE)) {
      await(mapping.event());
      mapping.write(0, HostData.of(values(COUNT)));
      await(mapping.enqueueUnmap());
      expectUnmapped();
    }
    try (CLMapping mapping = r.queue.map(buffer, Mode.READ)) {
      askAll(mapping);
      expectRead(COUNT, array -> mapping.read(0, HostData.of(array)));
    }
    r.queue.enqueueMap(buffer, 0, 0, Mode.READ).close();
  }

  static void images(Rig r) {
    CLImage first = image(r);
    CLImage second = image(r);
    CLBuffer buffer = r.zeroed(COUNT);
    first.write(r.queue, HostData.of(values(COUNT)));
    await(first.enqueueCopyTo(r.queue, PIXELS, second, PIXELS));
    await(second.enqueueCopyTo(r.queue, PIXELS, buffer, 0));
    await(first.enqueueFill(r.queue, PIXELS, new Float4(1, 1, 1, 1)));
    try (CLMapping mapping = first.map(r.queue, Mode.READ)) {
      expect(mapping.getInt(0), -1);
    }
    await(first.enqueueCopyFrom(r.queue, buffer, 0, PIXELS));
    expectRead(COUNT, array -> first.read(r.queue, HostData.of(array)));
  }

  static void pendingImages(Rig r) {
    CLImage image = image(r);
    await(image.enqueueWrite(r.queue, PIXELS, HostData.of(values(COUNT))));
    r.expectPendingRead(COUNT, array -> image.enqueueRead(r.queue, PIXELS, HostData.of(array)));
    image.enqueueMap(r.queue, PIXELS, Mode.READ).close();
  }

  static void sharedMemory(Rig r) {
    CLSharedMemory other = shared(r);
    try (CLSharedMemory memory = r.cl.allocateShared(BYTES, CLSharedMemory.Kind.COARSE)) {
      askAll(memory);
      await(memory.enqueueFill(r.queue, 0, BYTES, 7));
      try (CLMapping mapping = memory.map(r.queue, Mode.READ)) {
        expect(mapping.getInt(0), 7);
      }
      memory.write(r.queue, 0, HostData.of(values(COUNT)));
      await(memory.enqueueCopyTo(r.queue, 0, other, 0, BYTES));
    }
    expectRead(COUNT, array -> other.read(r.queue, 0, HostData.of(array)));
  }

  static void pendingSharedMemory(Rig r) {
    CLSharedMemory memory = shared(r);
    await(memory.enqueueWrite(r.queue, 0, HostData.of(values(COUNT))));
    await(memory.enqueueMigrate(r.queue, Migration.TO_DEVICE));
    r.expectPendingRead(COUNT, array -> memory.enqueueRead(r.queue, 0, HostData.of(array)));
    memory.enqueueMap(r.queue, 0, BYTES, Mode.READ).close();
  }

  // Kernels

  static void launches(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    CLKernel add = r.add();
    r.queue.launch(add, Range.of(COUNT).withLocal(COUNT), buffer, 1);
    r.queue.enqueue1D(add.setArg(1, 2), COUNT, COUNT);
    r.queue.enqueue2D(add.setArgs(buffer, 4), COUNT, 1, COUNT, 1);
    r.queue.enqueue3D(add, COUNT, 1, 1, COUNT, 1, 1);
    r.queue.finish();
    r.expectIn(buffer, all(11));
  }

  static void launchesWithEvents(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    CLKernel add = r.add().setIndirectMemory(shared(r));
    Range range = Range.of(COUNT).withLocal(COUNT);
    await(r.queue.enqueueLaunch(add, range, buffer, 3));
    try (CLKernel copy = add.copy()) {
      await(r.queue.enqueueKernel(copy, range));
    }
    r.expectIn(buffer, all(6));
  }

  static void closingBeforeALaunchRuns(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    CLKernel add = r.add().setIndirectMemory(shared(r));
    CLCommandQueue queue = r.given(r.cl::createQueue);
    try (CLUserEvent go = r.cl.createUserEvent();
        CLEvent done = queue.enqueueLaunch(go, add, Range.of(COUNT).withLocal(COUNT), buffer, 3)) {
      add.close();
      queue.close();
      go.complete();
      done.waitFor();
    }
    r.expectIn(buffer, all(3));
  }

  static void nativeKernels(Rig r) {
    CLBuffer buffer = r.zeroed(COUNT);
    try {
      await(r.queue.enqueueNativeKernel(memory -> memory.get(0).putInt(0, 7), List.of(buffer)));
    } finally {
      // After a wait that was refused it may still run, and the context owns its mappings.
      FakeGpu.spare(r.queue::finish);
    }
    r.expectIn(buffer, new int[] {7});
  }

  // Events

  static void events(Rig r) {
    CLCommandQueue queue = r.given(() -> r.cl.createQueue(Option.PROFILING));
    try (CLEvent marker = queue.enqueueMarker();
        CLEvent adopted = r.cl.adoptEvent(marker.handle())) {
      CompletableFuture<CLEvent.Status> heard = new CompletableFuture<>();
      adopted.on(CLEvent.Status.SUBMITTED, status -> {});
      adopted.onComplete(heard::complete);
      marker.toFuture().join();
      expect(heard.join(), CLEvent.Status.COMPLETE);
      askAll(marker);
    }
  }

  static void eventLists(Rig r) {
    try (CLUserEvent go = r.cl.createUserEvent();
        CLEventList list = new CLEventList().add(go)) {
      list.take(r.queue.enqueueBarrier(list));
      expect(list.get(1).isComplete(), false);
      go.complete();
      list.waitFor();
      expect(list.iterator().next().isComplete(), true);
      list.clear();
      expect(list.size(), 0);
    }
  }

  static void failedUserEvents(Rig r) {
    CLBuffer buffer = r.filled(COUNT);
    try (CLUserEvent go = r.cl.createUserEvent();
        CLEvent filled = r.queue.enqueueFill(buffer, 0, BYTES, 7, go)) {
      go.fail();
      CompletableFuture<CLEvent.Status> heard = new CompletableFuture<>();
      filled.onComplete(heard::complete);
      expect(heard.join(), CLEvent.Status.FAILED);
    }
    FakeGpu.spare(r::recover);
    r.expectIn(buffer, values(COUNT));
  }
}
