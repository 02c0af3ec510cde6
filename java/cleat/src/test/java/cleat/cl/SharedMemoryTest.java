package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
