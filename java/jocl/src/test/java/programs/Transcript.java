package programs;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;

/**
 * What the programs of this package observe. They use nothing but JOCL's API, and run on both JOCL
 * and Cleat; the two transcripts must be the same.
 */
public final class Transcript {
  /** Tells the transcript from what a driver prints. */
  public static final String MARK = "seen: ";

  private Transcript() {}

  public static void main(String[] args) throws Exception {
    Values.run();
    try (Session session = new Session()) {
      Refusals.run(session);
      Devices.run(session);
      Buffers.run(session);
      Images.run(session);
      Programs.run(session);
      Events.run(session);
      SharedMemory.run(session);
    }
    see("the end", true);
  }

  static void see(String what, Object value) {
    String text = Arrays.deepToString(new Object[] {value}).replace("\n", "\\n");
    System.out.println(MARK + what + " " + text);
  }

  /** For what the specification or plain arithmetic decides. */
  static void expect(String what, Object actual, Object expected) {
    see(what, actual);
    if (!Objects.deepEquals(actual, expected)) {
      throw new AssertionError(what + ": expected " + Arrays.deepToString(new Object[] {expected}));
    }
  }

  /** The result, or else the exception's type, and its message unless that is the JVM's. */
  static void attempt(String what, Callable<Object> action) {
    try {
      see(what, action.call());
    } catch (Exception e) {
      see(what, e instanceof NullPointerException ? e.getClass() : e);
    }
  }

  /** The result, or else the exception's type alone. */
  static void attemptLoosely(String what, Callable<Object> action) {
    try {
      see(what, action.call());
    } catch (Exception e) {
      see(what, e.getClass());
    }
  }
}
