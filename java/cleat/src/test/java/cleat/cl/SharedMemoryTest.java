package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.cl.CLCommandQueue.Migration;
import cleat.cl.CLMapping.Mode;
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

  /** One mapping closes while another of its address has yet to be made. */
  static final class MapsTwice {
    public static void main(String[] args) {
      try (CLContext cl = CLContext.create()) {
        CLCommandQueue queue = cl.createQueue();
        CLSharedMemory memory = cl.allocateShared(16, CLSharedMemory.Kind.COARSE);
        memory.write(queue, 0, HostData.of(new int[] {77}));
        CLMapping first = memory.map(queue, Mode.READ);
        CLUserEvent go = cl.createUserEvent();
        try (CLMapping second = memory.enqueueMap(cl.createQueue(), 0, 16, Mode.READ, go)) {
          first.close();
          queue.finish();
          go.complete();
          System.out.println("read " + second.getInt(0));
        }
      }
    }
  }

  @Test
  void aMappingMayCloseWhileAnotherOfItsAddressWaits() throws Exception {
    ChildJvm jvm = cl.isPocl ? PosingDriverTest.posingAsNvidia() : new ChildJvm();
    assertThat(jvm.environment("MALLOC_PERTURB_", "165").run(MapsTwice.class)).contains("read 77");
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
