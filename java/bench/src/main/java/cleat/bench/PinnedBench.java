package cleat.bench;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.mem.ByteArray;
import java.io.IOException;
import java.util.Arrays;

/**
 * A pinned array to and from a device, beside the same from C. Its argument is the path of
 * bench_pinned_transfer. It needs only java.base.
 */
public final class PinnedBench {
  private static final int BYTES = 256 << 20;
  private static final int WARM_RUNS = 3;
  private static final int RUNS = WARM_RUNS + 15;

  private PinnedBench() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    try (CLContext context = CLContext.create()) {
      CLCommandQueue queue = context.createQueue();
      String device = queue.device().name();
      double[][] peer = fromC(args[0], device);
      double[][] cleat = fromJava(context, queue);
      String[] works = {"256 MiB to the device", "256 MiB from the device"};
      for (int way = 0; way < works.length; way++) {
        String group = "A pinned array, " + device;
        new Row(group, works[way], "ms", times(cleat, way), "C", times(peer, way), 0.9).print();
      }
    }
  }

  private static Row.Times times(double[][] runs, int way) {
    return Row.Times.of(Arrays.stream(runs).skip(WARM_RUNS).mapToDouble(run -> run[way]).toArray());
  }

  private static double[][] fromC(String program, String device)
      throws IOException, InterruptedException {
    return Programs.run(program, device, Integer.toString(BYTES), Integer.toString(RUNS))
        .lines()
        .map(line -> Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray())
        .toArray(double[][]::new);
  }

  private static double[][] fromJava(CLContext context, CLCommandQueue queue) {
    ByteArray host = ByteArray.allocate(context, BYTES);
    CLBuffer buffer = context.createBuffer(BYTES);
    host.fill((byte) 1);
    double[][] runs = new double[RUNS][];
    for (int run = 0; run < RUNS; run++) {
      host.set(BYTES - 1, (byte) (run + 1));
      long start = System.nanoTime();
      queue.write(buffer, host);
      long written = System.nanoTime();
      host.set(BYTES - 1, (byte) 0);
      queue.read(buffer, host);
      runs[run] = new double[] {(written - start) / 1e6, (System.nanoTime() - written) / 1e6};
    }
    if (host.sum() != BYTES - 1L + RUNS) {
      throw new IllegalStateException("the bytes did not come back");
    }
    return runs;
  }
}
