package cleat.bench.calls;

import cleat.cl.CLSettings;
import cleat.cl.Range;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A call of Cleat's own that passes arrays, with its scratch page and without. */
@State(Scope.Thread)
public class ScratchPage {
  private static final Range RANGE = Range.of(Binding.ITEMS, 1, 1).withLocal(Binding.ITEMS, 1, 1);

  @Param("true")
  public boolean enabled;

  private final CleatBinding calls = new CleatBinding();
  private final Object[] arguments = {calls.even, 0, 0};

  @Setup
  public void prepare() {
    CLSettings.setScratchPageEnabled(enabled);
  }

  @Benchmark
  public void launch() {
    calls.queue.launch(calls.kernel, RANGE, arguments);
  }
}
