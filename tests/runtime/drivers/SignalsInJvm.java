import java.util.concurrent.atomic.AtomicLong;

/**
 * One thread takes the JVM's signals without pause, while another starts a CPU driver and has a
 * kernel divide by zero. Only the shutdown hook, run by SIGTERM, exits with 0.
 */
final class SignalsInJvm {
  private static final int SKIPPED = 77;
  private static final AtomicLong rounds = new AtomicLong();
  private static volatile int zero;

  @SuppressWarnings("NullAway")
  private static volatile int[] absent;

  private static native boolean loadCpuDriver();

  private static native boolean kernelSurvivesDivisionByZero();

  private static native void terminate();

  private static void exit(int status, String reason) {
    System.out.println(reason);
    Runtime.getRuntime().halt(status);
  }

  private static int overflow(int depth) {
    return overflow(depth + 1) + 1;
  }

  private static void expect(Class<? extends Throwable> expected, Runnable fault) {
    try {
      fault.run();
    } catch (RuntimeException | StackOverflowError e) {
      if (expected.isInstance(e)) {
        return;
      }
    }
    exit(1, "no " + expected);
  }

  private static void takeSignals() {
    while (true) {
      expect(ArithmeticException.class, () -> zero = 7 / zero);
      expect(NullPointerException.class, () -> zero = absent.length);
      expect(StackOverflowError.class, () -> overflow(0));
      rounds.incrementAndGet();
    }
  }

  /** Each collection stops the other thread at a safepoint. */
  private static void awaitRounds() {
    for (long end = rounds.get() + 3; rounds.get() < end; ) {
      System.gc();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    System.load(args[0]);
    Thread faulting = new Thread(null, SignalsInJvm::takeSignals, "faulting", 256 << 10);
    faulting.start();
    awaitRounds();
    if (!loadCpuDriver()) {
      exit(SKIPPED, "there is no CPU driver");
    }
    for (int i = 0; i < 2; i++) {
      awaitRounds();
      if (!kernelSurvivesDivisionByZero()) {
        exit(1, "the kernel did not finish");
      }
    }
    awaitRounds();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> exit(0, rounds + " rounds of faults")));
    terminate();
    Thread.sleep(60_000);
    exit(1, "SIGTERM was lost");
  }
}
