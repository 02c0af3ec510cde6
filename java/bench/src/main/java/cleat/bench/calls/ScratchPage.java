package cleat.bench.calls;

import cleat.cl.CLSettings;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A call of Cleat's own that passes arrays, with its scratch page and without. */
@State(Scope.Thread)
public class ScratchPage {
  @Param("true")
  public boolean enabled;

  private final CleatBinding calls = new CleatBinding();

  @Setup
  public void prepare() {
    calls.prepare();
    CLSettings.setScratchPageEnabled(enabled);
  }

  @Benchmark
  public void enqueue3D() {
    calls.queue.enqueue3D(calls.kernel, Binding.ITEMS, 1, 1, Binding.ITEMS, 1, 1);
  }
}
