// #if byte short int long float double
package cleat.cl;

import java.nio.ByteBuffer;

/** OpenCL's vector of 2 {@code $type$} lanes. */
public record $Type$2($type$ x, $type$ y) implements CLVector {
  @Override
  public String typeName() {
    return Values.typeName($type$.class) + 2;
  }

  @Override
  public int byteSize() {
    return 2 * $Box$.BYTES;
  }

  @Override
  public void writeTo(ByteBuffer to) {
    Values.put(to, x, y);
  }
}
// #end
