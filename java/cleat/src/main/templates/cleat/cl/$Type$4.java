// #if byte short int long float double
package cleat.cl;

import java.nio.ByteBuffer;

/** OpenCL's vector of 4 {@code $type$} lanes. */
public record $Type$4($type$ x, $type$ y, $type$ z, $type$ w) implements CLVector {
  @Override
  public String typeName() {
    return Values.typeName($type$.class) + 4;
  }

  @Override
  public int byteSize() {
    return 4 * $Box$.BYTES;
  }

  @Override
  public void writeTo(ByteBuffer to) {
    Values.put(to, x, y, z, w);
  }
}
// #end
