package cleat.internal;

import cleat.Engine;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How {@link Uses} reaches the C engine behind an {@link Engine}. */
public final class EngineAccess {
  private static volatile @Nullable Function<Engine, Handle> handles;

  private EngineAccess() {}

  /** {@link Engine} calls this before any engine exists. */
  public static void install(Function<Engine, Handle> installed) {
    handles = installed;
  }

  static Handle handle(Engine engine) {
    return Objects.requireNonNull(handles).apply(engine);
  }
}
