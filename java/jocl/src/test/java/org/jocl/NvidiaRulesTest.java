package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;

import cleat.testing.FakeGpu;
import java.util.concurrent.*;
import org.junit.jupiter.api.*;
import programs.*;

/** What NVIDIA's driver does not survive: on itself, or on one that poses as it, and checks. */
class NvidiaRulesTest extends OnDevice {
  @Test
  void a_kernel_may_be_released_before_its_launch_runs() throws Exception {
    String classes = Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS);
    ProcessBuilder java = Commands.java("-cp", classes, EarlyRelease.class.getName());
    java.environment().put("MALLOC_PERTURB_", "165");
    if (Queries.isPocl(s.context.nativePointer)) {
      java.environment().putAll(FakeGpu.environment());
      java.environment().put("FAKE_GPU_NVIDIA", "1");
    }
    assertThat(Commands.run(java)).contains("the product is " + (1 << EarlyRelease.ROUNDS));
  }

  static final class EarlyRelease {
    static final int ROUNDS = 24;

    private EarlyRelease() {}

    public static void main(String[] args) throws InterruptedException {
      Session s = new Session();
      cl_mem product = s.upload(1);
      for (int round = 0; round < ROUNDS; round++) {
        cl_event[] go = {clCreateUserEvent(s.context, null)};
        cl_command_queue queue = clCreateCommandQueue(s.context, s.device, 0, null);
        cl_kernel scale = clCreateKernel(s.program, "scale", null);
        clSetKernelArg(scale, 0, Sizeof.cl_mem, Pointer.to(product));
        clSetKernelArg(scale, 1, Sizeof.cl_int, Pointer.to(new int[] {2}));
        cl_event done = new cl_event();
        clEnqueueNDRangeKernel(queue, scale, 1, null, new long[] {1}, null, 1, go, done);
        CountDownLatch heard = new CountDownLatch(1);
        clSetEventCallback(done, CL_COMPLETE, (event, status, data) -> heard.countDown(), null);
        if (round % 2 == 0) {
          clReleaseCommandQueue(queue);
          clReleaseKernel(scale);
        } else {
          clReleaseKernel(scale);
          clReleaseCommandQueue(queue);
        }
        clSetUserEventStatus(go[0], CL_COMPLETE);
        heard.await();
      }
      System.out.println("the product is " + s.download(product, 1)[0]);
    }
  }
}
