package cleat.demo;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLException;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs a kernel of the user's own beside the same loop in Java, and compares the results. */
final class KernelStep {
  private static final String SOURCE =
      """
      kernel void scramble(global uint8 *values, int rounds) {
        uint8 x = values[get_global_id(0)];
        for (int i = 0; i < rounds; i++) x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
        values[get_global_id(0)] = x;
      }
      """;
  private static final int VALUES = 1 << 20;
  private static final int ROUNDS = 64;

  private KernelStep() {}

  static void run() {
    CLContext opened;
    try {
      opened = CLContext.create();
    } catch (CLException e) {
      System.out.printf("%nNo kernel of your own is shown, as there is no OpenCL driver.%n");
      return;
    }
    try (CLContext cl = opened) {
      System.out.printf(
          "%nA kernel of your own, on %s:%n%n%s%n", cl.device().name(), SOURCE.indent(2));
      compare(cl);
    }
  }

  private static void compare(CLContext cl) {
    CLCommandQueue queue = cl.createQueue();
    CLKernel scramble = cl.build(SOURCE).kernel("scramble");
    int[] input = IntStream.range(0, VALUES).toArray();
    int[] output = new int[VALUES];
    CLBuffer buffer = cl.upload(input);
    Supplier<int[]> onDevice =
        () -> {
          queue.write(buffer, input);
          queue.launch(scramble, Range.of(VALUES / 8), buffer, ROUNDS);
          queue.read(buffer, output);
          return output;
        };
    // Untimed, while the kernel is being compiled.
    Timing.best(onDevice);
    Timing<int[]> kernel = Timing.best(onDevice);
    Timing<int[]> java =
        Timing.best(() -> Arrays.stream(input).map(KernelStep::scramble).toArray());
    if (!Arrays.equals(kernel.result(), java.result())) {
      throw new AssertionError("the kernel and Java disagree");
    }
    System.out.printf(
        Locale.ROOT,
        "%,d values, copies included: %.1f ms. One Java thread: %.1f ms, same results.%n",
        VALUES,
        kernel.millis(),
        java.millis());
  }

  private static int scramble(int value) {
    int x = value;
    for (int i = 0; i < ROUNDS; i++) {
      x = (x ^ (x >>> 15)) * 0x2c1b3c6d + 1;
    }
    return x;
  }
}
