package cleat.bench.memory;

import cleat.mem.DoubleArray;
import org.openjdk.jmh.annotations.Benchmark;

/** On {@link DoubleArray}. */
@SuppressWarnings("NullAway.Init")
public class OnCleat extends Loops {
  private DoubleArray in;
  private DoubleArray out;

  @Override
  void allocate() {
    in = DoubleArray.allocate(length);
    out = DoubleArray.allocate(length);
  }

  @Override
  double in(int index) {
    return in.get(index);
  }

  @Override
  void setIn(int index, double value) {
    in.set(index, value);
  }

  @Override
  double out(int index) {
    return out.get(index);
  }

  @Override
  void setOut(int index, double value) {
    out.set(index, value);
  }

  @Benchmark
  public void bulk() {
    out.add(in);
  }
}
