package cleat.bench.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** On {@code double[]}, through a {@link VarHandle}. */
@SuppressWarnings("NullAway.Init")
public class OnVarHandle extends Loops {
  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(double[].class);

  private double[] in;
  private double[] out;

  @Override
  void allocate() {
    in = new double[length];
    out = new double[length];
  }

  @Override
  double in(int index) {
    return (double) ELEMENT.get(in, index);
  }

  @Override
  void setIn(int index, double value) {
    ELEMENT.set(in, index, value);
  }

  @Override
  double out(int index) {
    return (double) ELEMENT.get(out, index);
  }

  @Override
  void setOut(int index, double value) {
    ELEMENT.set(out, index, value);
  }
}
