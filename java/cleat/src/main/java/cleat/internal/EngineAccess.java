package cleat.internal;

import cleat.Engine;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How Cleat's other packages reach the C engine behind an {@link Engine}. */
public final class EngineAccess {
  private static volatile @Nullable Function<Engine, Handle> handles;

  private EngineAccess() {}

  /** {@link Engine} calls this before any engine exists. */
  public static void install(Function<Engine, Handle> installed) {
    handles = installed;
  }

  /** Keep the engine reachable for as long as the handle is in use. */
  public static Handle handle(Engine engine) {
    Objects.requireNonNull(engine, "the engine is null");
    return Objects.requireNonNull(handles).apply(engine);
  }
}
