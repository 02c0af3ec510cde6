package cleat;

import cleat.cl.CLException;
import cleat.internal.Handle;
import cleat.internal.LastChoice;
import cleat.internal.NativeLibrary;
import java.lang.ref.Reference;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where jobs go. It is a record because the JIT then takes the fields of {@link #DEFAULT} for
 * constants.
 *
 * @param engine null for the C library's default engine; it closes once this is unreachable
 * @param strict whether a device was named, so that no job may run in Java
 */
record Target(@Nullable Handle engine, boolean strict) {
  static final Target DEFAULT = new Target(null, namesDevice(System.getenv("CLEAT_DEVICE")));

  private static boolean namesDevice(@Nullable String selector) {
    return switch (selector == null ? "" : selector.toLowerCase(Locale.ROOT)) {
      case "", "auto", "host", "cpu" -> false;
      default -> true;
    };
  }

  void checkOpen() {
    if (engine != null) {
      engine.checkOpen();
    }
  }

  /** Runs a job of the C library, which is given the engine's address. */
  void run(LongConsumer job) {
    NativeLibrary.require();
    long address = engine == null ? 0 : engine.acquire();
    try {
      job.accept(address);
    } finally {
      if (engine != null) {
        engine.release();
      }
      Reference.reachabilityFence(this);
    }
  }

  /**
   * As {@link #run}, for a sort of heap arrays. Returns false, with every key still there, if Java
   * has to do it: that needs neither our library nor native memory.
   */
  boolean tryRun(LongConsumer sort) {
    if (!strict && !NativeLibrary.isAvailable()) {
      LastChoice.inJava("the native library did not load");
      return false;
    }
    try {
      run(sort);
      return true;
    } catch (CLException e) {
      if (strict) {
        throw e;
      }
      LastChoice.inJava("the JDK took over: " + e.getMessage());
      return false;
    }
  }
}
