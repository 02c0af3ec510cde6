package cleat.soak;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Works for at least so many seconds, and fails if a result is wrong or a gauge has grown. */
public final class Soak {
  private static final int ROUNDS_PER_LOADER = 40;
  private static final int LEAST_SAMPLES = 40;
  private static final double SHARE_OF_A_CORE = 0.45;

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
        LongStream.range(rounds, rounds + ROUNDS_PER_LOADER).parallel().forEach(resident);
        rounds += ROUNDS_PER_LOADER;
        resident.emptyPools();
        rest();
        sample();
      }
    }
  }

  /** The first collection starts the cleaners, and the second finds what they have let go. */
  private void rest() throws InterruptedException {
    System.gc();
    long busyMillis = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    long dueMillis = (long) (busyMillis / SHARE_OF_A_CORE) - elapsed().toMillis();
    Thread.sleep(Math.max(REST.toMillis(), dueMillis));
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
