package cleat.bench;

import cleat.Cleat;
import java.io.IOException;
import java.util.Locale;

/**
 * What loading Cleat and sorting one array add to the life of a JVM. Its argument is cleat.jar,
 * which comes last on the class path, so that the empty program never opens it.
 */
public final class StartBench {
  private static final double BUDGET_MILLIS = 100;
  private static final int RUNS = 7;

  /** The first is sorted in Java, and the others load the native library. */
  private static final int[] LENGTHS = {10, 1000, 100_000};

  private StartBench() {}

  static final class Empty {
    public static void main(String[] args) {}
  }

  /** It uses nothing that Cleat might then find loaded. */
  static final class Sorts {
    public static void main(String[] args) {
      int[] keys = new int[Integer.parseInt(args[0])];
      for (int i = 1; i < keys.length; i++) {
        keys[i] = keys[i - 1] * 1664525 + 1013904223;
      }
      Cleat.sort(keys);
      for (int i = 1; i < keys.length; i++) {
        if (keys[i - 1] > keys[i]) {
          throw new AssertionError("the keys are out of order");
        }
      }
      if (Cleat.lastChoice().reason().contains("did not load")) {
        throw new AssertionError("the JDK sorted them");
      }
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    for (int length : LENGTHS) {
      measure(length, args[0], false);
    }
    measure(LENGTHS[1], args[0], true);
  }

  private static void measure(int length, String jar, boolean cold)
      throws IOException, InterruptedException {
    double[] empty = new double[RUNS];
    double[] added = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      empty[run] = millisOf(Empty.class, length);
      if (cold) {
        // This drops the file from the page cache.
        Programs.run("dd", "if=" + jar, "iflag=nocache", "count=0", "status=none");
      }
      added[run] = millisOf(Sorts.class, length) - empty[run];
    }
    new Row(
            "Added to a JVM's start, " + SortBench.JDK,
            length + " random int" + (cold ? ", jar not cached" : ""),
            "ms",
            Row.Times.of(added),
            String.format(
                Locale.ROOT, "budget over an empty %.0f ms", Row.Times.of(empty).median()),
            Row.Times.of(new double[] {BUDGET_MILLIS}),
            1)
        .print();
  }

  private static double millisOf(Class<?> main, int length)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Programs.runJava(main.getName(), Integer.toString(length));
    return (double) (System.nanoTime() - start) / 1e6;
  }
}
