package cleat.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code Cleat.sort} beside {@code Arrays.sort} for every type and shape, from length 0 up. */
final class SortSweep {
  private static final int[] LENGTHS = {
    0, 1, 2, 3, 5, 8, 16, 40, 64, 128, 256, 512, 1024, 2048, 4096, 16_384, 131_072, 1 << 20
  };
  private static final int BATCH_KEYS = 1 << 15;
  private static final int MAX_BATCH_ARRAYS = 1 << 12;
  private static final int WARM_UP_ROUNDS = 4;
  private static final double TARGET = 0.833;

  private SortSweep() {}

  private static Map<String, Batch.Maker> types() {
    Map<String, Batch.Maker> types = new LinkedHashMap<>();
    // #each
    types.put("$type$", $Type$Batch::new);
    // #end
    return types;
  }

  /** Prints the worst length of each type and shape, or with "--all" every length. */
  static void run(List<String> words) {
    Map<String, Batch.Maker> types = types();
    if (words.stream().anyMatch(types::containsKey)) {
      types.keySet().retainAll(words);
    }
    types.forEach(
        (type, maker) -> {
          warmUp(maker);
          for (Shape shape : Shape.values()) {
            List<Row> rows = new ArrayList<>();
            for (int length : LENGTHS) {
              rows.add(measure(type, shape, length, batch(maker, shape, length)));
            }
            rows.stream()
                .sorted(Comparator.comparingDouble(Row::speedup))
                .limit(words.contains("--all") ? rows.size() : 1)
                .forEach(Row::print);
          }
        });
  }

  private static Batch batch(Batch.Maker maker, Shape shape, int length) {
    int arrays = Math.min(MAX_BATCH_ARRAYS, BATCH_KEYS / Math.max(1, length));
    return maker.make(shape, length, Math.max(1, arrays));
  }

  /** Every path is taken before any is timed, so that neither side is recompiled part way. */
  private static void warmUp(Batch.Maker maker) {
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      for (Shape shape : Shape.values()) {
        for (int length : Arrays.stream(LENGTHS).filter(n -> n <= BATCH_KEYS).toArray()) {
          Batch batch = batch(maker, shape, length);
          nanosPerArray(batch, batch::sortWithCleat);
          nanosPerArray(batch, batch::sortWithJdk);
        }
      }
    }
  }

  private static Row measure(String type, Shape shape, int length, Batch batch) {
    int runs = length > BATCH_KEYS ? 5 : 11;
    double[] cleat = new double[runs];
    double[] jdk = new double[runs];
    for (int run = 0; run < runs; run++) {
      cleat[run] = nanosPerArray(batch, batch::sortWithCleat);
      jdk[run] = nanosPerArray(batch, batch::sortWithJdk);
    }
    return new Row(
        "Java, the worst length of each kind, " + SortBench.JDK,
        type + "[" + length + "], " + shape,
        "ns",
        Row.Times.of(cleat),
        SortBench.JDK + " Arrays.sort",
        Row.Times.of(jdk),
        TARGET);
  }

  private static double nanosPerArray(Batch batch, Runnable sort) {
    batch.refill();
    long start = System.nanoTime();
    sort.run();
    long nanos = System.nanoTime() - start;
    SortBench.require(batch.isSorted());
    return (double) nanos / batch.arrays();
  }
}
