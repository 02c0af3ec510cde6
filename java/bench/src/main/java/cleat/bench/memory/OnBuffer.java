package cleat.bench.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;

/** On a direct {@link DoubleBuffer}. */
@SuppressWarnings("NullAway.Init")
public class OnBuffer extends Loops {
  private DoubleBuffer in;
  private DoubleBuffer out;

  @Override
  void allocate() {
    in = zeros();
    out = zeros();
  }

  @Override
  double in(int index) {
    return in.get(index);
  }

  @Override
  void setIn(int index, double value) {
    in.put(index, value);
  }

  @Override
  double out(int index) {
    return out.get(index);
  }

  @Override
  void setOut(int index, double value) {
    out.put(index, value);
  }

  private DoubleBuffer zeros() {
    return ByteBuffer.allocateDirect(length * Double.BYTES)
        .order(ByteOrder.nativeOrder())
        .asDoubleBuffer();
  }
}
