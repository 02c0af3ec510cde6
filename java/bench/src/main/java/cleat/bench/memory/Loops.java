package cleat.bench.memory;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * {@code out[i] += in[i]} on one kind of storage. Each fork loads one subclass, so the JIT inlines
 * its four accessors as if the loops were written for it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public abstract class Loops {
  @Param({"1024", "16777216"})
  public int length;

  /** Makes both arrays. */
  abstract void allocate() throws Throwable;

  abstract double in(int index) throws Throwable;

  abstract void setIn(int index, double value) throws Throwable;

  abstract double out(int index) throws Throwable;

  abstract void setOut(int index, double value) throws Throwable;

  @Setup
  public void setUp() throws Throwable {
    allocate();
    for (int i = 0; i < length; i++) {
      setIn(i, i % 7 + 1);
      setOut(i, 0);
    }
  }

  /** Every element must have had the same number of additions: of its input, or of 1. */
  @TearDown
  public void check() throws Throwable {
    double rounds = out(0);
    boolean ofOne = out(1) == rounds;
    for (int i = 0; i < length; i++) {
      if (rounds == 0 || out(i) != rounds * (ofOne ? 1 : in(i))) {
        throw new IllegalStateException("element " + i + " is wrong");
      }
    }
  }

  @Benchmark
  public void plain() throws Throwable {
    for (int i = 0, n = length; i < n; i++) {
      setOut(i, out(i) + in(i));
    }
  }

  /** Compiled alone: within JMH's loop, twelve accesses to a segment are too many to inline. */
  @Benchmark
  @CompilerControl(CompilerControl.Mode.DONT_INLINE)
  public void unrolled() throws Throwable {
    for (int i = 0, n = length; i < n; i += 4) {
      setOut(i, out(i) + in(i));
      setOut(i + 1, out(i + 1) + in(i + 1));
      setOut(i + 2, out(i + 2) + in(i + 2));
      setOut(i + 3, out(i + 3) + in(i + 3));
    }
  }

  @Benchmark
  public void oneArray() throws Throwable {
    for (int i = 0, n = length; i < n; i++) {
      setOut(i, out(i) + 1);
    }
  }
}
