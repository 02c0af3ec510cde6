package cleat;

import cleat.cl.CLException;
import cleat.internal.Handle;
import cleat.internal.LastChoice;
import cleat.internal.NativeLibrary;
import cleat.internal.Uses;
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

  /** The C engine, or 0 for the default one. */
  long use(Uses uses) {
    NativeLibrary.require();
    return engine == null ? 0 : uses.add(engine, this);
  }

  /**
   * Runs a sort of heap arrays on the C engine. Returns false, with every key still there, if Java
   * has to do it: that needs neither our library nor native memory.
   */
  boolean tryRun(LongConsumer sort) {
    if (!strict && !NativeLibrary.isAvailable()) {
      LastChoice.inJava("the native library did not load");
      return false;
    }
    try (Uses uses = new Uses()) {
      sort.accept(use(uses));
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
