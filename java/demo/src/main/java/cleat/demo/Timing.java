package cleat.demo;

import java.util.function.Supplier;

/** What some work gave, and the time of its fastest run. */
record Timing<T>(T result, double millis) {
  private static final int MAX_RUNS = 9;
  private static final long NANOS_PER_FIGURE = 300_000_000;

  static <T> Timing<T> best(Supplier<T> work) {
    long least = Long.MAX_VALUE;
    for (long run = 1, total = 0; ; run++) {
      long start = System.nanoTime();
      T result = work.get();
      long nanos = System.nanoTime() - start;
      least = Math.min(least, nanos);
      total += nanos;
      if (run == MAX_RUNS || total >= NANOS_PER_FIGURE) {
        return new Timing<>(result, (double) least / 1e6);
      }
    }
  }
}
