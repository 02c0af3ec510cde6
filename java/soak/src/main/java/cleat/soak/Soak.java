package cleat.soak;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Works for at least so many seconds, and fails if a result is wrong or a gauge has grown. */
public final class Soak {
  private static final int ROUNDS_PER_LOADER = 40;
  private static final int LEAST_SAMPLES = 40;
  private static final int THREADS = 4;

  /** Longer than Cleat's idle threads and pooled memory stay. */
  private static final Duration REST = Duration.ofSeconds(3);

  private final Loaders loaders = new Loaders();
  private final List<Map<Gauge, Long>> samples = new ArrayList<>();
  private final Instant start = Instant.now();
  private long rounds;

  private Soak() {}

  /** The arguments are the seconds, and the library of the gauges' native methods. */
  public static void main(String[] args) throws Exception {
    System.load(args[1]);
    Soak soak = new Soak();
    soak.run(Long.parseLong(args[0]));
    System.exit(soak.report() ? 0 : 1);
  }

  private Duration elapsed() {
    return Duration.between(start, Instant.now());
  }

  private void run(long seconds) throws Exception {
    System.out.printf("%8s", "SECONDS");
    List.of(Gauge.values()).forEach(gauge -> System.out.printf("%16s", gauge));
    System.out.println();
    try (Workload resident = new Workload()) {
      while (elapsed().toSeconds() < seconds || samples.size() < LEAST_SAMPLES) {
        loaders.runInNewLoader(rounds++);
        runOnNewThreads(resident);
        resident.emptyPools();
        rest();
        sample();
      }
    }
  }

  /** Threads come and go too, and what Cleat keeps for each must go with it. */
  private void runOnNewThreads(Workload work) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    List<Future<?>> results = new ArrayList<>();
    for (int i = 0; i < ROUNDS_PER_LOADER; i++) {
      long seed = rounds++;
      results.add(threads.submit(() -> work.accept(seed)));
    }
    threads.shutdown();
    for (Future<?> result : results) {
      result.get();
    }
  }

  /** The first collection starts the cleaners, and the second finds what they have let go. */
  private static void rest() throws InterruptedException {
    System.gc();
    Thread.sleep(REST.toMillis());
    System.gc();
  }

  private void sample() throws IOException {
    Map<Gauge, Long> sample = new EnumMap<>(Gauge.class);
    System.out.printf("%8d", elapsed().toSeconds());
    for (Gauge gauge : Gauge.values()) {
      sample.put(gauge, gauge.read(loaders));
      System.out.printf("%16d", sample.get(gauge));
    }
    System.out.println();
    samples.add(sample);
  }

  /** A leak raises the floor; what is only late to be freed does not. */
  private long leastOf(Gauge gauge, int quarter) {
    return samples
        .subList(quarter * samples.size() / 4, (quarter + 1) * samples.size() / 4)
        .stream()
        .mapToLong(sample -> requireNonNull(sample.get(gauge)))
        .min()
        .orElseThrow();
  }

  /** The first quarter is the warm-up. */
  private boolean report() {
    System.out.printf("%n%d rounds, %d class loaders dropped%n", rounds, loaders.countDropped());
    boolean allFlat = true;
    for (Gauge gauge : Gauge.values()) {
      long early = leastOf(gauge, 1);
      long late = leastOf(gauge, 3);
      boolean isFlat = late <= early + early * gauge.slackPercent / 100;
      System.out.printf("%-16s%s: %d, then %d%n", gauge, isFlat ? "flat" : "GREW", early, late);
      allFlat &= isFlat;
    }
    return allFlat;
  }
}
