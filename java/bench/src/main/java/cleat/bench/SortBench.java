package cleat.bench;

import cleat.Cleat;
import cleat.Engine;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Sorts of Java heap arrays, beside the JDK's. It needs nothing but {@code java.base}, so that it
 * runs from a bundle.
 */
public final class SortBench {
  static final String JDK = "JDK " + Runtime.version().feature();

  private static final String USAGE =
      """
      usage: SortBench heap [ENGINE]...          2^26 ints against parallelSort (gpu host auto)
             SortBench host                      4M ints, on one thread and on all
             SortBench auto ...                  as AutoBench
             SortBench sweep [--all] [TYPE]...   every type, shape and length against Arrays.sort\
      """;

  /** The targets are set against JDK 25, whose sort is vectorised. */
  private static final boolean HAS_TARGETS = Runtime.version().feature() >= 25;

  private static final int WARM_UP_RUNS = 3;
  private static final int RUNS = 9;

  private final int[] input;
  private final int[] work;
  private final int[] expected;

  private SortBench(int length) {
    input = new SplittableRandom(1).ints(length).toArray();
    work = new int[length];
    expected = input.clone();
    Arrays.parallelSort(expected);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> rest = Arrays.stream(args).skip(1).toList();
    switch (args.length == 0 ? "" : args[0]) {
      case "heap" -> heap(rest.isEmpty() ? List.of("gpu", "host", "auto") : rest);
      case "host" -> host();
      case "auto" -> AutoBench.main(rest.toArray(String[]::new));
      case "sweep" -> SortSweep.run(rest);
      default -> {
        System.err.println(USAGE);
        System.exit(2);
      }
    }
  }

  static void require(boolean sorted) {
    if (!sorted) {
      throw new AssertionError("benchmark failed: a result differs from Arrays.sort's");
    }
  }

  private static void heap(List<String> selectors) {
    SortBench bench = new SortBench(1 << 26);
    Row.Times peer = bench.time(Arrays::parallelSort);
    for (String selector : selectors) {
      try (Engine engine = Cleat.open(selector)) {
        Row.Times times = bench.time(engine::sort);
        System.err.println(selector + ": " + Cleat.lastChoice());
        new Row(
                "Java heap array, copies included",
                "2^26 random int, " + selector,
                "ms",
                times,
                JDK + " parallelSort",
                peer,
                HAS_TARGETS && selector.equals("gpu") ? 8 : 0)
            .print();
      }
    }
  }

  private static void host() {
    SortBench bench = new SortBench(1 << 22);
    try (Engine engine = Cleat.open("host")) {
      long all = engine.limit(Engine.Limit.THREADS);
      engine.setLimit(Engine.Limit.THREADS, 1);
      bench.compare("one thread", engine, "Arrays.sort", Arrays::sort, HAS_TARGETS ? 2 : 0);
      engine.setLimit(Engine.Limit.THREADS, all);
      bench.compare(all + " threads", engine, "parallelSort", Arrays::parallelSort, 0);
    }
  }

  private void compare(
      String threads, Engine engine, String peerName, Consumer<int[]> peer, double target) {
    new Row(
            "Java, no GPU",
            "4M random int, " + threads,
            "ms",
            time(engine::sort),
            JDK + " " + peerName,
            time(peer),
            target)
        .print();
  }

  private Row.Times time(Consumer<int[]> sort) {
    double[] millis = new double[WARM_UP_RUNS + RUNS];
    for (int run = 0; run < millis.length; run++) {
      System.arraycopy(input, 0, work, 0, input.length);
      long start = System.nanoTime();
      sort.accept(work);
      millis[run] = (double) (System.nanoTime() - start) / 1e6;
      require(Arrays.equals(work, expected));
    }
    return Row.Times.of(Arrays.copyOfRange(millis, WARM_UP_RUNS, millis.length));
  }
}
