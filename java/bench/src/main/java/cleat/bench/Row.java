package cleat.bench;

import java.util.Arrays;
import java.util.Locale;

/**
 * One comparison, printed as the C++ benchmarks print theirs (bench/report.h).
 *
 * @param target the least ratio of the peer's time to Cleat's that the project aims for; 0 for none
 */
public record Row(
    String group,
    String work,
    String unit,
    Times cleat,
    String peerName,
    Times peer,
    double target) {

  public record Times(double median, double min, double max) {
    public static Times of(double[] samples) {
      double[] sorted = samples.clone();
      Arrays.sort(sorted);
      return new Times(sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }

    private String json() {
      return String.format(
          Locale.ROOT, "{\"median\": %.5g, \"min\": %.5g, \"max\": %.5g}", median, min, max);
    }
  }

  double speedup() {
    return peer.median() / cleat.median();
  }

  public void print() {
    System.out.printf(
        Locale.ROOT,
        "{\"group\": \"%s\", \"work\": \"%s\", \"unit\": \"%s\", \"cleat\": %s,"
            + " \"peer_name\": \"%s\", \"peer\": %s, \"target\": %s}%n",
        group,
        work,
        unit,
        cleat.json(),
        peerName,
        peer.json(),
        target);
  }
}
