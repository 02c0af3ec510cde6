package cleat;

import cleat.cl.CLException;
import cleat.internal.Handle;
import cleat.internal.LastChoice;
import cleat.internal.NativeLibrary;
import cleat.internal.Span;
import cleat.mem.OffHeapArray;
import java.lang.ref.Reference;
import java.util.Locale;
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

  /**
   * Sorts a valid range of a primitive array in the C library. Returns false, with every key still
   * in the range, if the JDK has to: it needs neither our library nor a second copy of the keys.
   */
  boolean trySort(Object array, int from, int to, int type) {
    if (!strict && !NativeLibrary.isAvailable()) {
      LastChoice.inJava("the native library did not load");
      return false;
    }
    NativeLibrary.require();
    long address = engine == null ? 0 : engine.acquire();
    try {
      NativeJobs.sort(address, array, from, to - from, type, LastChoice.report());
      return true;
    } catch (CLException e) {
      if (strict) {
        throw e;
      }
      LastChoice.inJava("the JDK took over: " + e.getMessage());
      return false;
    } finally {
      if (engine != null) {
        engine.release();
      }
      Reference.reachabilityFence(this);
    }
  }

  /** Sorts an off-heap array where it lies. */
  void sort(OffHeapArray keys, int type) {
    Span span = Span.of(keys);
    long address = engine == null ? 0 : engine.acquire();
    try {
      long first = span.acquireForWrite();
      try {
        NativeJobs.sortAt(address, first, keys.length(), type, LastChoice.report());
      } finally {
        span.release();
      }
    } finally {
      if (engine != null) {
        engine.release();
      }
      Reference.reachabilityFence(this);
    }
  }
}
