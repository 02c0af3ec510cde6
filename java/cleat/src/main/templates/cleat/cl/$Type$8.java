// #if byte short int long float double
package cleat.cl;

import java.nio.ByteBuffer;

/** OpenCL's vector of 8 {@code $type$} lanes. */
public record $Type$8(
    $type$ s0, $type$ s1, $type$ s2, $type$ s3, $type$ s4, $type$ s5, $type$ s6, $type$ s7)
    implements CLVector {
  @Override
  public String typeName() {
    return Values.typeName($type$.class) + 8;
  }

  @Override
  public int byteSize() {
    return 8 * $Box$.BYTES;
  }

  @Override
  public void writeTo(ByteBuffer to) {
    Values.put(to, s0, s1, s2, s3, s4, s5, s6, s7);
  }
}
// #end
