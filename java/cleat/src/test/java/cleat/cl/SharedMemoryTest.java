package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.cl.CLCommandQueue.Migration;
import cleat.cl.CLMapping.Mode;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class SharedMemoryTest extends OnDevice {
  @BeforeEach
  void needSharedMemory() {
    assumeTrue(cl.device().supports(CLSharedMemory.Kind.COARSE), "shared virtual memory");
  }

  private CLSharedMemory allocate(long bytes) {
    return cl.allocateShared(bytes, CLSharedMemory.Kind.COARSE);
  }

  @Test
  void itIsFilledCopiedMappedAndRead() {
    CLSharedMemory first = allocate(16);
    CLSharedMemory second = allocate(16);
    first.enqueueFill(queue, 0, 16, 5);
    first.enqueueWrite(queue, 4, HostData.of(new int[] {6}));
    first.enqueueCopyTo(queue, 0, second, 0, 16);
    try (CLMapping mapping = second.map(queue, Mode.READ_WRITE)) {
      mapping.putInt(12, mapping.getInt(4) + 1);
    }
    if (cl.device().version().isAtLeast(2, 1)) {
      second.enqueueMigrate(queue, Migration.TO_DEVICE).waitFor();
    }
    int[] back = new int[4];
    second.read(queue, 0, HostData.of(back));
    assertThat(back).containsExactly(5, 6, 5, 7);
    assertRefused(
        IndexOutOfBoundsException.class, "16 bytes", () -> first.read(queue, 4, HostData.of(back)));
    assertRefused(
        IllegalArgumentException.class,
        "overlap",
        () -> first.enqueueCopyTo(queue, 0, first, 4, 8));
  }

  @Test
  void aCancelledMapLeavesALaterOneOfItsAddressWhole() {
    CLSharedMemory memory = allocate(4);
    CLUserEvent never = cl.createUserEvent();
    CLMapping cancelled = memory.enqueueMap(cl.createQueue(), 0, 4, Mode.READ, never);
    never.fail();
    cancelled.close();
    try (CLMapping mapping = memory.map(queue, Mode.READ_WRITE)) {
      mapping.putInt(0, 77);
    }
    int[] back = new int[1];
    memory.read(queue, 0, HostData.of(back));
    assertThat(back).containsExactly(77);
  }

  /** Mappings of one address, whose unmaps cannot go to the driver as they come. */
  static final class MapsTwice {
    public static void main(String[] args) {
      try (CLContext cl = CLContext.create()) {
        CLCommandQueue queue = cl.createQueue();
        CLSharedMemory memory = cl.allocateShared(16, CLSharedMemory.Kind.COARSE);
        memory.write(queue, 0, HostData.of(new int[] {77}));
        closeWhileAnotherWaits(queue, memory);
        closeBeforeTheMapRuns(queue, memory);
      }
    }

    private static void closeWhileAnotherWaits(CLCommandQueue queue, CLSharedMemory memory) {
      CLMapping first = memory.map(queue, Mode.READ);
      CLUserEvent go = queue.context().createUserEvent();
      CLCommandQueue other = queue.context().createQueue();
      try (CLMapping second = memory.enqueueMap(other, 0, 16, Mode.READ, go)) {
        first.close();
        queue.finish();
        go.complete();
        System.out.println("read " + second.getInt(0));
      }
      awaitCleatsThread(other);
      queue.finish();
    }

    private static void closeBeforeTheMapRuns(CLCommandQueue queue, CLSharedMemory memory) {
      CLUserEvent go = queue.context().createUserEvent();
      memory.enqueueMap(queue, 0, 16, Mode.READ_WRITE, go).close();
      try (CLMapping second = memory.enqueueMap(queue, 0, 16, Mode.READ_WRITE)) {
        go.complete();
        awaitCleatsThread(queue);
        second.putInt(0, 78);
      }
      queue.finish();
      int[] back = new int[1];
      memory.read(queue, 0, HostData.of(back));
      System.out.println("wrote " + back[0]);
    }

    /** An unmap that was put off may be put off once more. */
    private static void awaitCleatsThread(CLCommandQueue queue) {
      queue.enqueueMarker().toFuture().join();
      queue.enqueueMarker().toFuture().join();
      queue.finish();
    }
  }

  @Test
  void anAddressMayBeMappedAgainBeforeItIsUnmapped() throws Exception {
    ChildJvm jvm = cl.isPocl ? PosingDriverTest.posingAsNvidia() : new ChildJvm();
    assertThat(jvm.environment("MALLOC_PERTURB_", "165").run(MapsTwice.class))
        .contains("read 77", "wrote 78");
  }

  /** Fails if an allocation does. */
  static final class Churn {
    public static void main(String[] args) {
      try (CLContext cl = CLContext.create()) {
        Runnable churn =
            () -> {
              for (int i = 0; i < 100; i++) {
                cl.allocateShared(4096, CLSharedMemory.Kind.COARSE).close();
              }
            };
        Stream.generate(() -> CompletableFuture.runAsync(churn, task -> new Thread(task).start()))
            .limit(4)
            .toList()
            .forEach(CompletableFuture::join);
      }
      System.out.println("all allocated");
    }
  }

  @Test
  void threadsAllocateWhileOthersFree() throws Exception {
    ChildJvm jvm = cl.isPocl ? PosingDriverTest.posingAsNvidia() : new ChildJvm();
    assertThat(jvm.run(Churn.class)).contains("all allocated");
  }

  @Test
  void aKernelFollowsPointersIntoMemoryThatHasClosedSinceItsLaunch() {
    CLKernel follow =
        cl.build(
                "kernel void follow(global ulong *link, global int *out) { *out = *(global int"
                    + " *)*link; }")
            .kernel("follow");
    CLSharedMemory link = allocate(8);
    CLSharedMemory target = allocate(64 << 20);
    target.write(queue, 0, HostData.of(new int[] {77}));
    link.write(queue, 0, HostData.of(new long[] {target.handle()}));
    CLBuffer out = cl.createBuffer(4);
    CLUserEvent go = cl.createUserEvent();
    queue.enqueueLaunch(go, follow.setIndirectMemory(target), Range.of(1), link, out);
    target.close();
    go.complete();
    assertThat(ints(out)).containsExactly(77);
    assertRefused(
        IllegalStateException.class,
        "CLSharedMemory is closed",
        () -> queue.enqueue1D(follow, 1, 1));
  }
}
