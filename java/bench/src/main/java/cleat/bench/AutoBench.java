package cleat.bench;

import cleat.Cleat;
import cleat.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * What {@code auto} takes for heap arrays, beside the host and the GPU. The peer of a row is the
 * better of those two, and its name has the times of both.
 */
public final class AutoBench {
  private static final String USAGE =
      """
      usage: AutoBench warm THREADS FROM TO STEP [WORK]...   2^FROM to 2^TO keys; 0 threads is all
             AutoBench cold LOG2_KEYS...                     the first sort of a fresh process\
      """;

  private static final List<String> SELECTORS = List.of("auto", "host", "gpu");
  private static final double TARGET = 1 / 1.25;
  private static final int TURNS = 3;
  private static final long NANOS_PER_TURN = 10_000_000;
  private static final int MOST_WAKING_RUNS = 200;

  private AutoBench() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> words = List.of(args);
    switch (args.length == 0 ? "" : args[0]) {
      case "warm" -> {
        int[] numbers = words.subList(1, 5).stream().mapToInt(Integer::parseInt).toArray();
        warm(numbers[0], numbers[1], numbers[2], numbers[3], words.subList(5, args.length));
      }
      case "cold" -> {
        for (String log : words.subList(1, args.length)) {
          cold(Integer.parseInt(log));
        }
      }
      case "first" -> first(args[1], Integer.parseInt(args[2]));
      default -> {
        System.err.println(USAGE);
        System.exit(2);
      }
    }
  }

  private static void warm(int threads, int from, int to, int step, List<String> names) {
    List<Engine> engines = SELECTORS.stream().map(Cleat::open).toList();
    for (Workload.Kind kind : Workload.Kind.values()) {
      if (!names.isEmpty() && !names.contains(kind.name().toLowerCase(Locale.ROOT))) {
        continue;
      }
      wake(engines.get(0), kind);
      engines.forEach(engine -> engine.setLimit(Engine.Limit.THREADS, threads));
      String group = "auto, awake, " + engines.get(0).limit(Engine.Limit.THREADS) + " host threads";
      for (int log = from; log <= to; log += step) {
        print(group, kind.title + ", 2^" + log, timeByTurns(engines, new Workload(kind, 1 << log)));
      }
    }
    engines.forEach(Engine::close);
  }

  /** Gives it work until it has found the GPU worth waking, which one thread's soon is. */
  private static void wake(Engine auto, Workload.Kind kind) {
    auto.setLimit(Engine.Limit.THREADS, 1);
    Workload work = new Workload(kind, 1 << 22);
    for (int run = 0; run < MOST_WAKING_RUNS; run++) {
      work.millisOn(auto);
      if (!Cleat.lastChoice().engine().equals("host")) {
        return;
      }
    }
  }

  private static List<Row.Times> timeByTurns(List<Engine> engines, Workload work) {
    // A GPU takes its device memory in the first run, and pins host memory in the second.
    engines.forEach(work::millisOn);
    work.millisOn(engines.get(0));
    work.millisOn(engines.get(2));
    List<DoubleStream.Builder> millis = engines.stream().map(e -> DoubleStream.builder()).toList();
    // A turn has several short runs, since the first finds the caches as another engine left them.
    for (int turn = 0; turn < TURNS * engines.size(); turn++) {
      int i = turn % engines.size();
      long end = System.nanoTime() + NANOS_PER_TURN;
      do {
        millis.get(i).add(work.millisOn(engines.get(i)));
      } while (System.nanoTime() < end);
    }
    return millis.stream().map(samples -> Row.Times.of(samples.build().toArray())).toList();
  }

  private static void cold(int log) throws IOException, InterruptedException {
    List<Row.Times> times = new ArrayList<>();
    for (String selector : SELECTORS) {
      String output =
          Programs.runJava("-Xmx4g", AutoBench.class.getName(), "first", selector, "" + log);
      times.add(Row.Times.of(new double[] {Double.parseDouble(output)}));
    }
    print("auto, first call of a process", Workload.Kind.INTS.title + ", 2^" + log, times);
  }

  /** Prints the time to open an engine and sort once. */
  private static void first(String selector, int log) {
    Workload work = new Workload(Workload.Kind.INTS, 1 << log);
    long start = System.nanoTime();
    try (Engine engine = Cleat.open(selector)) {
      double openMillis = (double) (System.nanoTime() - start) / 1e6;
      System.out.println(openMillis + work.millisOn(engine));
    }
  }

  private static void print(String group, String work, List<Row.Times> times) {
    Row.Times host = times.get(1);
    Row.Times gpu = times.get(2);
    String both =
        String.format(Locale.ROOT, "best of host %.4g and GPU %.4g", host.median(), gpu.median());
    new Row(
            group,
            work,
            "ms",
            times.get(0),
            both,
            host.median() < gpu.median() ? host : gpu,
            TARGET)
        .print();
  }
}
