package cleat.cl;

import cleat.internal.opencl.Scratch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Switches for diagnosis and measurement. They apply to all contexts. */
public final class CLSettings {
  static volatile @Nullable Consumer<Throwable> leakListener =
      Boolean.getBoolean("cleat.cl.reportLeaks") ? CLSettings::logLeak : null;

  private CLSettings() {}

  /**
   * Reports objects, made from now on, that the garbage collector has to close. Each report's stack
   * trace shows where the object was made. Null ends the reports.
   *
   * <p>{@code -Dcleat.cl.reportLeaks=true} sends them to the {@link System.Logger} named {@code
   * cleat}.
   */
  public static void reportLeaks(@Nullable Consumer<Throwable> listener) {
    leakListener = listener;
  }

  /**
   * Whether small arguments travel through each thread's native page, or through {@code malloc}.
   */
  public static void setScratchPageEnabled(boolean enabled) {
    Scratch.setPageEnabled(enabled);
  }

  private static void logLeak(Throwable origin) {
    System.getLogger("cleat").log(System.Logger.Level.WARNING, origin.getMessage(), origin);
  }
}
