package cleat.bench.calls;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The ways in which a Java object's handle can reach C, each for one clGetDeviceIDs. */
@State(Scope.Thread)
public class HandlePassing {
  private final Natives platform = new Natives(new LwjglBinding().platform);

  @Benchmark
  public int byStatic() {
    return Natives.devicesByStatic(platform.handle());
  }

  @Benchmark
  public int byInstance() {
    return platform.devicesByInstance(platform.handle());
  }

  @Benchmark
  public int byKnownField() {
    return platform.devicesByKnownField();
  }

  @Benchmark
  public int byField() {
    return platform.devicesByField();
  }

  @Benchmark
  public int byKnownMethod() {
    return platform.devicesByKnownMethod();
  }

  @Benchmark
  public int byMethod() {
    return platform.devicesByMethod();
  }
}
