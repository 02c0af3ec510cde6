package cleat;

import cleat.cl.CLException;
import org.junit.jupiter.api.Assumptions;

/** Engines for tests. */
public final class Engines {
  private Engines() {}

  /** Skips the test if the machine lacks the device, but in CI only a GPU may be missing. */
  public static Engine openOrSkip(String selector) {
    try {
      return Cleat.open(selector);
    } catch (CLException e) {
      if ("true".equals(System.getenv("CI")) && !selector.equals("gpu")) {
        throw e;
      }
      return Assumptions.abort(e.getMessage());
    }
  }
}
