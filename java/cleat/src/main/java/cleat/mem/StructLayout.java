package cleat.mem;

import cleat.cl.CLValue;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The OpenCL struct that a record stands for. Its components may be primitives, vector types such
 * as {@code Float3}, arrays with a {@link Length}, and other such records.
 *
 * <pre>{@code
 * record Particle(Float3 position, float mass, @Length(4) int[] tags) {}
 * StructLayout<Particle> layout = StructLayout.of(Particle.class);
 * CLProgram program = context.build(layout.typedef() + source);
 * }</pre>
 */
public final class StructLayout<R extends Record> {
  final RecordShape shape;
  final Class<R> type;
  private final String typedef;

  private StructLayout(Class<R> type) {
    this.type = type;
    this.shape = new RecordShape(type, List.of());
    this.typedef = Typedefs.of(shape);
  }

  /**
   * The layout of a record. In a named module, one that is not public must be open to Cleat.
   *
   * @throws IllegalArgumentException with the component's name, if one cannot lie in a struct
   */
  public static <R extends Record> StructLayout<R> of(Class<R> type) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is no record");
    }
    return new StructLayout<>(type);
  }

  /** The struct's name in a kernel: the record's simple name. */
  public String name() {
    return shape.typeName();
  }

  /** What {@code sizeof} gives in a kernel. */
  public int byteSize() {
    return shape.bytes();
  }

  /** In bytes. */
  public int alignment() {
    return shape.alignment();
  }

  /**
   * OpenCL C that declares the struct, and those within it. Put it before a kernel's source. The
   * texts of several layouts may follow one another, even if they share a struct.
   */
  public String typedef() {
    return typedef;
  }

  /** A field, by a path such as {@code "mass"}, {@code "position.x"} or {@code "tags[2]"}. */
  public StructField<R> field(String path) {
    return new StructField<>(this, path);
  }

  /** A copy of a record, as an argument for a kernel that takes the struct by value. */
  public CLValue valueOf(R value) {
    byte[] bytes = shape.encode(type.cast(value), name());
    return new CLValue() {
      @Override
      public String typeName() {
        return name();
      }

      @Override
      public int byteSize() {
        return bytes.length;
      }

      @Override
      public void writeTo(ByteBuffer target) {
        target.put(bytes);
      }
    };
  }

  @Override
  public String toString() {
    return "StructLayout[" + name() + ", " + byteSize() + " bytes]";
  }
}
