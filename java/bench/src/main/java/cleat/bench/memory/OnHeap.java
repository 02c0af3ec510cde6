package cleat.bench.memory;

/** On {@code double[]}. */
@SuppressWarnings("NullAway.Init")
public class OnHeap extends Loops {
  private double[] in;
  private double[] out;

  @Override
  void allocate() {
    in = new double[length];
    out = new double[length];
  }

  @Override
  double in(int index) {
    return in[index];
  }

  @Override
  void setIn(int index, double value) {
    in[index] = value;
  }

  @Override
  double out(int index) {
    return out[index];
  }

  @Override
  void setOut(int index, double value) {
    out[index] = value;
  }
}
