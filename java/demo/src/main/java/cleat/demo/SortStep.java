package cleat.demo;

import cleat.Cleat;
import cleat.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times {@code Cleat.sort} and {@code Arrays.sort} on the same keys, and compares the results. */
final class SortStep {
  private static final int MAX_WARM_UP_RUNS = 200;
  private static final int MAX_RUNS = 15;
  private static final long NANOS_PER_FIGURE = 300_000_000;

  private final Engine engine;

  SortStep(Engine engine) {
    this.engine = engine;
  }

  void sortGenerated() {
    printHeading("random ints");
    for (int count = 1 << 15; count <= 1 << 22; count *= 2) {
      int[] keys = new SplittableRandom(count).ints(count).toArray();
      compare(count, keys::clone, engine::sort, Arrays::sort);
    }
  }

  /** The JDK has no argsort of primitives, so its side is the usual sort of boxed indices. */
  void orderGenerated() {
    double[] keys = new SplittableRandom(1).doubles(1 << 18).toArray();
    printHeading("indices by random doubles, stably", "Stream.sorted", "Cleat.argsort");
    compare(
        keys.length,
        () -> new int[1][],
        result -> result[0] = engine.argsort(keys),
        result ->
            result[0] =
                IntStream.range(0, keys.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(i -> keys[i]))
                    .mapToInt(i -> i)
                    .toArray());
  }

  void sortFile(Path npy, String name) throws IOException {
    NumberFile file = NumberFile.read(npy);
    long[] bits = file.shuffledBits();
    printHeading("the numbers of " + (name.equals("-") ? "standard input" : name) + ", shuffled");
    if (file.isFloating()) {
      double[] keys = Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
      compare(keys.length, keys::clone, engine::sort, Arrays::sort);
    } else if (Arrays.stream(bits).allMatch(key -> key == (int) key)) {
      int[] keys = Arrays.stream(bits).mapToInt(key -> (int) key).toArray();
      compare(keys.length, keys::clone, engine::sort, Arrays::sort);
    } else {
      compare(bits.length, bits::clone, engine::sort, Arrays::sort);
    }
    System.out.printf("%nIn order: %s%n", file.excerpt());
  }

  private static void printHeading(String keys) {
    printHeading(keys, "Arrays.sort", "Cleat.sort");
  }

  private static void printHeading(String keys, String jdk, String ours) {
    System.out.printf("%nSorting %s%n%n", keys);
    System.out.printf(
        "%12s  %14s  %14s  %8s  %-6s  %s%n", "keys", jdk, ours, "speed-up", "result", "engine");
  }

  private <A> void compare(int count, Supplier<A> fresh, Consumer<A> ours, Consumer<A> jdk) {
    A expected = fresh.get();
    jdk.accept(expected);
    double jdkMillis = medianMillis(fresh, jdk, expected);
    double ourMillis = medianMillis(fresh, ours, expected);
    System.out.printf(
        Locale.ROOT,
        "%,12d  %11.3f ms  %11.3f ms  %7.1fx  %-6s  %s%n",
        count,
        jdkMillis,
        ourMillis,
        jdkMillis / ourMillis,
        "same",
        count < 2 ? engine.name() : Cleat.lastChoice().engine());
  }

  private static <A> double medianMillis(Supplier<A> fresh, Consumer<A> sort, A expected) {
    // Untimed, while kernels and Java are being compiled.
    for (long run = 0, total = 0; run < MAX_WARM_UP_RUNS && total < NANOS_PER_FIGURE; run++) {
      total += checkedNanos(fresh.get(), sort, expected);
    }
    long[] nanos = new long[MAX_RUNS];
    int runs = 0;
    for (long total = 0; runs < MAX_RUNS && total < NANOS_PER_FIGURE; runs++) {
      nanos[runs] = checkedNanos(fresh.get(), sort, expected);
      total += nanos[runs];
    }
    Arrays.sort(nanos, 0, runs);
    return (double) nanos[runs / 2] / 1e6;
  }

  private static <A> long checkedNanos(A keys, Consumer<A> sort, A expected) {
    long start = System.nanoTime();
    sort.accept(keys);
    long nanos = System.nanoTime() - start;
    if (!Objects.deepEquals(keys, expected)) {
      throw new AssertionError("a result differs from the JDK's: " + Cleat.lastChoice());
    }
    return Math.max(1, nanos);
  }
}
