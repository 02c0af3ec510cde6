package cleat.mem;

import cleat.Engines;
import cleat.cl.CLContext;
import java.util.Objects;

/** The device of the tests: the one that CLEAT_DEVICE names, else a CPU driver. */
public final class Devices {
  static final String SELECTOR =
      Objects.requireNonNullElse(System.getenv("CLEAT_DEVICE"), "opencl-cpu");

  private Devices() {}

  public static CLContext contextOrSkip() {
    Engines.openOrSkip(SELECTOR).close();
    return CLContext.create(SELECTOR);
  }
}
