package cleat.bench.calls;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each call, through one of the bindings. */
@State(Scope.Thread)
@OperationsPerInvocation(JavaCalls.CALLS)
public class JavaCalls {
  /** Launches are waited for after this many, so that a real queue stays short. */
  static final int CALLS = 256;

  @Param("cleat")
  public String binding = "";

  @SuppressWarnings("NullAway.Init")
  private Binding calls;

  @Setup
  public void open() {
    calls = Binding.named(binding);
  }

  @Benchmark
  public void setInt() {
    for (int i = 0; i < CALLS; i++) {
      calls.setInt(1, i);
    }
  }

  @Benchmark
  public void setBuffer() {
    for (int i = 0; i < CALLS; i++) {
      calls.setBuffer(i);
    }
  }

  @Benchmark
  public void enqueue() {
    for (int i = 0; i < CALLS; i++) {
      calls.enqueue();
    }
    calls.finish();
  }

  @Benchmark
  public long eventStatus() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      sum += calls.eventStatus();
    }
    return sum;
  }

  @Benchmark
  public long intInfo() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      sum += calls.computeUnits();
    }
    return sum;
  }

  @Benchmark
  public long longInfo() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      sum += calls.maxAllocationBytes();
    }
    return sum;
  }
}
