package cleat.bench.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.bench.Row;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * 256 MiB between a heap array and a device, beside plain OpenCL on pageable memory. It needs
 * nothing but {@code java.base}, so that it runs from a bundle.
 */
public final class HeapTransfer {
  private static final int BYTES = 256 << 20;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = WARM_UP_ROUNDS + 9;
  private static final double TARGET = 3;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Millis(double[] writes, double[] reads) {
    Millis() {
      this(new double[ROUNDS], new double[ROUNDS]);
    }
  }

  private HeapTransfer() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 2) {
      System.err.println("usage: HeapTransfer SELECTOR PATH_OF_BENCH_PAGEABLE");
      System.exit(2);
    }
    Millis plain = pageable(args[0], args[1]);
    Millis cleat;
    String group;
    try (CLContext context = CLContext.create(args[0])) {
      cleat = heap(context);
      group = "A heap array and " + context.device().name();
    }
    String peer = "pageable OpenCL from C";
    new Row(group, "write 256 MiB", "ms", warm(cleat.writes()), peer, warm(plain.writes()), TARGET)
        .print();
    new Row(group, "read 256 MiB", "ms", warm(cleat.reads()), peer, warm(plain.reads()), TARGET)
        .print();
  }

  private static Millis heap(CLContext context) {
    Millis times = new Millis();
    int[] sent = new SplittableRandom(1).ints(BYTES / Integer.BYTES).toArray();
    int[] received = new int[sent.length];
    CLCommandQueue queue = context.createQueue();
    CLBuffer buffer = context.createBuffer(BYTES);
    for (int round = 0; round < ROUNDS; round++) {
      Arrays.setAll(sent, i -> sent[i] + 1);
      long start = System.nanoTime();
      queue.write(buffer, sent);
      queue.finish();
      long written = System.nanoTime();
      queue.read(buffer, received);
      times.reads()[round] = (System.nanoTime() - written) / 1e6;
      times.writes()[round] = (written - start) / 1e6;
      if (!Arrays.equals(sent, received)) {
        throw new IllegalStateException("benchmark failed: other ints came back");
      }
    }
    return times;
  }

  private static Millis pageable(String selector, String program)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(program, selector, "" + BYTES, "" + ROUNDS)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> lines =
        new String(process.getInputStream().readAllBytes(), UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IllegalStateException("benchmark failed: " + program);
    }
    Millis times = new Millis();
    for (int round = 0; round < ROUNDS; round++) {
      String[] words = lines.get(round).split(" ", 2);
      times.writes()[round] = Double.parseDouble(words[0]);
      times.reads()[round] = Double.parseDouble(words[1]);
    }
    return times;
  }

  private static Row.Times warm(double[] rounds) {
    return Row.Times.of(Arrays.copyOfRange(rounds, WARM_UP_ROUNDS, ROUNDS));
  }
}
