// #if byte short int long float double
package cleat.cl;

import java.nio.ByteBuffer;

/** OpenCL's vector of 3 {@code $type$} lanes, which takes the room of 4. */
public record $Type$3($type$ x, $type$ y, $type$ z) implements CLVector {
  @Override
  public String typeName() {
    return Values.typeName($type$.class) + 3;
  }

  @Override
  public int byteSize() {
    return 4 * $Box$.BYTES;
  }

  @Override
  public void writeTo(ByteBuffer to) {
    Values.put(to, x, y, z);
  }
}
// #end
