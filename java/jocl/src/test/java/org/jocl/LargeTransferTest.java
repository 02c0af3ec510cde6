package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** A transfer that takes several commands must look like one. */
class LargeTransferTest extends OnDevice {
  private static final int COUNT = 1 << 20;

  @Test
  void no_command_of_another_thread_runs_in_the_middle_of_a_read() throws Exception {
    cl_mem data = s.upload(new int[COUNT]);
    AtomicBoolean done = new AtomicBoolean();
    Runnable fills =
        () -> {
          for (int value = 1; !done.get(); value++) {
            clEnqueueFillBuffer(
                s.queue, data, Pointer.to(ints(value)), 4, 4L * COUNT - 4, 4, 0, null, null);
            clEnqueueFillBuffer(s.queue, data, Pointer.to(ints(value)), 4, 0, 4, 0, null, null);
            clFinish(s.queue);
            LockSupport.parkNanos(100_000);
          }
        };
    CompletableFuture<Void> other = CompletableFuture.runAsync(fills);
    int[] back = new int[COUNT];
    try {
      for (int round = 0; round < 100; round++) {
        read(data, 0, 4L * COUNT, Pointer.to(back));
        assertThat(back[COUNT - 1] - back[0]).isBetween(0, 1);
      }
    } finally {
      done.set(true);
      other.get();
    }
    clReleaseMemObject(data);
  }
}
