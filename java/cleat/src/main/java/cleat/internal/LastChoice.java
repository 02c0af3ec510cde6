package cleat.internal;

import cleat.Choice;
import org.jspecify.annotations.Nullable;

/**
 * Each Java thread's latest choice of engine. C keeps its own by native thread, which virtual
 * threads share, so a native job copies it out before it returns.
 */
public final class LastChoice {
  /** A report holds the engine's name, and from this offset the reason. The glue has both sizes. */
  private static final int REASON_OFFSET = 128;

  private static final int REPORT_BYTES = 384;

  // These two hold only the JDK's types, so that no thread keeps our class loader alive.
  private static final ThreadLocal<byte[]> REPORT = new ThreadLocal<>();
  private static final ThreadLocal<@Nullable String> REASON_IN_JAVA = new ThreadLocal<>();

  private static final String TOO_SMALL = "the job is too small to repay a native call";

  /**
   * A slot holds the id of a thread whose choice is TOO_SMALL already, which is cheaper to see than
   * a thread-local variable. Only that thread stores its id, so a race costs time and nothing else.
   */
  private static final long[] SMALL_THREADS = new long[1024];

  private LastChoice() {}

  /** This thread's latest choice; both parts are empty before its first job. */
  public static Choice get() {
    // Some pools wipe their threads' locals between tasks, which the slots outlast.
    long thread = threadId();
    String reason = SMALL_THREADS[slot(thread)] == thread ? TOO_SMALL : REASON_IN_JAVA.get();
    byte[] report = REPORT.get();
    if (reason != null) {
      return new Choice("host", reason);
    }
    return report == null
        ? new Choice("", "")
        : new Choice(CStrings.decode(report, 0), CStrings.decode(report, REASON_OFFSET));
  }

  /** Records a job that stays in Java because it is small. */
  public static void small() {
    long thread = threadId();
    if (SMALL_THREADS[slot(thread)] != thread) {
      REASON_IN_JAVA.set(TOO_SMALL);
      SMALL_THREADS[slot(thread)] = thread;
    }
  }

  /** Records a job that stays in Java for another reason. */
  public static void inJava(String reason) {
    forgetSmall();
    REASON_IN_JAVA.set(reason);
  }

  /** The array in which the native job that is about to start records its choice. */
  public static byte[] report() {
    forgetSmall();
    REASON_IN_JAVA.set(null);
    byte[] report = REPORT.get();
    if (report == null) {
      report = new byte[REPORT_BYTES];
      REPORT.set(report);
    }
    // A job that fails writes nothing.
    report[0] = 0;
    report[REASON_OFFSET] = 0;
    return report;
  }

  private static void forgetSmall() {
    long thread = threadId();
    if (SMALL_THREADS[slot(thread)] == thread) {
      SMALL_THREADS[slot(thread)] = 0;
    }
  }

  private static long threadId() {
    return Thread.currentThread().getId();
  }

  private static int slot(long thread) {
    return (int) thread & (SMALL_THREADS.length - 1);
  }
}
