package cleat.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Runs an operation with its first call of the driver failed, then with its second, and so on until
 * none is left. Each time it must be right or throw clearly, work when it is run again, and leave
 * no reference behind. For the main thread of a JVM that has {@link FakeGpu#environment}.
 */
public final class FaultSweep {
  /** What an operation works on. It is made anew, and closed, while no call fails. */
  public interface Trial extends AutoCloseable {
    /** Throws an {@link AssertionError} if the result is wrong. It is called twice. */
    void run();

    /** Comes between the two runs, once the fault has gone. */
    default void recover() {}

    @Override
    void close();
  }

  /** As in tests/sweeps/faults_test.c, with the values of fake_call and fake_manner. */
  private enum Fault {
    REFUSAL(0x7fff, 0),
    QUIET_FAILURE(0xf8, 1),
    LOSS(0x9ff, 2);

    final int calls;
    final int manner;

    Fault(int calls, int manner) {
      this.calls = calls;
      this.manner = manner;
    }
  }

  private static final long PATIENCE_NANOS = SECONDS.toNanos(30);
  private static final long RELEASE_NANOS = SECONDS.toNanos(10);

  private final Predicate<RuntimeException> isClear;
  private volatile String circumstances = "the start";
  private volatile long lastStart = System.nanoTime();
  private int faults;
  private int failures;

  /** {@code isClear} tells whether an exception is a good way to report a driver's failure. */
  public FaultSweep(Predicate<RuntimeException> isClear) {
    this.isClear = isClear;
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          thrown.printStackTrace();
          halt("an exception on the thread " + thread.getName());
        });
    Thread watchdog = new Thread(this::watch, "watchdog");
    watchdog.setDaemon(true);
    watchdog.start();
  }

  private void watch() {
    while (System.nanoTime() - lastStart < PATIENCE_NANOS) {
      LockSupport.parkNanos(SECONDS.toNanos(1));
    }
    Thread.getAllStackTraces()
        .forEach((thread, stack) -> System.out.println(thread + Arrays.toString(stack)));
    halt("a hang");
  }

  private void halt(String cause) {
    System.out.println(circumstances + ": " + cause);
    Runtime.getRuntime().halt(1);
  }

  /** Sweeps with each kind of fault, up to its first failure, which it prints. */
  public void sweep(String name, Supplier<Trial> setUp) {
    sweep(name, setUp, Fault.values());
  }

  /** For commands whose events the caller does not get, and so cannot learn of a failure by. */
  public void sweepWithoutEvents(String name, Supplier<Trial> setUp) {
    sweep(name, setUp, Fault.REFUSAL, Fault.LOSS);
  }

  private void sweep(String name, Supplier<Trial> setUp, Fault... kinds) {
    for (Fault fault : kinds) {
      // A crash leaves no other trace of where it was.
      System.out.println("sweeping " + name + " with " + fault);
      try {
        for (int nth = 1; survives(name, setUp, fault, nth); nth++) {
          faults++;
        }
      } catch (RuntimeException | AssertionError e) {
        System.out.println("FAILED: " + circumstances + ": " + e);
        e.printStackTrace();
        failures++;
      }
    }
  }

  /** Returns whether there was an {@code nth} call to strike. */
  private boolean survives(String name, Supplier<Trial> setUp, Fault fault, int nth) {
    String trialName = name + ", with " + fault + " at call " + nth;
    circumstances = trialName;
    lastStart = System.nanoTime();
    String before = FakeGpu.ledger();
    String victim;
    try (Trial trial = setUp.get()) {
      RuntimeException thrown = null;
      FakeGpu.fail(fault.calls, nth, fault.manner, 1 + faults % 12);
      try {
        trial.run();
      } catch (RuntimeException e) {
        thrown = e;
      } finally {
        victim = FakeGpu.heal();
        circumstances = trialName + ", " + victim;
      }
      if (thrown != null && (victim.isEmpty() || !isClear.test(thrown))) {
        throw thrown;
      }
      circumstances = trialName + ", after " + victim;
      trial.recover();
      trial.run();
    }
    if (!comesTrue(() -> FakeGpu.ledger().equals(before))) {
      throw new AssertionError("it holds " + FakeGpu.ledger() + "; before, " + before);
    }
    return !victim.isEmpty();
  }

  /** Within the time that a release may take. */
  public static boolean comesTrue(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && System.nanoTime() - start < RELEASE_NANOS) {
      LockSupport.parkNanos(50_000);
    }
    return condition.getAsBoolean();
  }

  /** Prints "survived N faults", or else ends the JVM with a status of 1. */
  public void finish() {
    circumstances = "at the end";
    if (failures > 0) {
      halt(failures + " sweeps have failed");
    }
    if (!comesTrue(FaultSweep::cleatsThreadsHaveEnded)) {
      halt("a callback is still registered, or an event watched");
    }
    System.out.println("survived " + faults + " faults");
  }

  private static boolean cleatsThreadsHaveEnded() {
    return Thread.getAllStackTraces().keySet().stream()
        .noneMatch(thread -> thread.getName().matches("cleat-(events|transfers|callbacks)"));
  }
}
