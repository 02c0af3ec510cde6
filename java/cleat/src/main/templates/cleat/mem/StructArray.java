package cleat.mem;

import cleat.cl.CLContext;
import cleat.internal.Pinning;
import cleat.internal.Span;
import cleat.internal.Spans;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An off-heap array of structs, laid out as a kernel sees them. It reads and writes whole records,
 * or single fields; the getters and setters of primitive fields allocate nothing.
 */
public final class StructArray<R extends Record> extends OffHeapArray {
  private final StructLayout<R> layout;
  private final int stride;

  /** A window holds a power of two of structs, in at most 1 GiB. */
  private final int windowShift;

  /** Null after close. */
  private ByteBuffer @Nullable [] windows;

  private StructArray(StructLayout<R> layout, Span span) {
    super(span, layout.byteSize());
    this.layout = layout;
    stride = layout.byteSize();
    windowShift =
        Integer.numberOfTrailingZeros(Integer.highestOneBit(RecordShape.MAX_BYTES / stride));
    windows = new ByteBuffer[(int) ((length - 1) >> windowShift) + 1];
    for (int i = 0; i < windows.length; i++) {
      long start = (long) i << windowShift;
      int count = (int) Math.min(1L << windowShift, length - start);
      windows[i] = span.window(start * stride, count * stride);
    }
  }

  /** A new array of structs whose bytes are all zero. */
  public static <R extends Record> StructArray<R> allocate(StructLayout<R> layout, long length) {
    return new StructArray<>(layout, Spans.allocate(Spans.bytesOf(length, layout.byteSize())));
  }

  /** A new array in pinned memory, as {@link ByteArray#allocate(CLContext, long)} makes one. */
  public static <R extends Record> StructArray<R> allocate(
      CLContext context, StructLayout<R> layout, long length) {
    return new StructArray<>(
        layout, Pinning.allocate(context, Spans.bytesOf(length, layout.byteSize())));
  }

  /** A new array with a copy of the records. */
  public static <R extends Record> StructArray<R> copyOf(StructLayout<R> layout, List<R> values) {
    StructArray<R> array = allocate(layout, values.size());
    try {
      long index = 0;
      for (R value : values) {
        array.set(index++, value);
      }
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /** A whole file, read-only. It must not shrink while it is mapped. */
  public static <R extends Record> StructArray<R> map(StructLayout<R> layout, Path file)
      throws IOException {
    return new StructArray<>(layout, Spans.map(file, layout.byteSize(), false));
  }

  /** The first structs of a file, which is created or grown as needed, and never cut. */
  public static <R extends Record> StructArray<R> mapWritable(
      StructLayout<R> layout, Path file, long length) throws IOException {
    return new StructArray<>(
        layout, Spans.mapGrowing(file, Spans.bytesOf(length, layout.byteSize())));
  }

  /** The layout of the elements. */
  public StructLayout<R> layout() {
    return layout;
  }

  /** A copy of the struct at an index. */
  public R get(long index) {
    return layout.type.cast(layout.shape.read(readable(index), positionOf(index)));
  }

  /** A copy of one field, boxed if it is primitive. */
  public Object get(long index, StructField<R> field) {
    return field.shape.read(readable(index), positionOf(index, field, field.type()));
  }

  /** Replaces the struct at an index. A record that is refused changes nothing. */
  public void set(long index, R value) {
    writable(index)
        .put(positionOf(index), layout.shape.encode(layout.type.cast(value), layout.name()));
  }

  /** Replaces one field with a value of exactly its type. */
  public void set(long index, StructField<R> field, Object value) {
    Class<?> boxed = MethodType.methodType(field.type()).wrap().returnType();
    if (!boxed.isInstance(Shape.present(value, field.label))) {
      throw wrongType(field, value.getClass());
    }
    writable(index)
        .put(positionOf(index, field, field.type()), field.shape.encode(value, field.label));
  }

  // #each
  /** One {@code $type$} field. */
  public $type$ get$Type$(long index, StructField<R> field) {
    int at = positionOf(index, field, $type$.class);
    // #if byte
    return readable(index).get(at);
    // #else
    return readable(index).get$Type$(at);
    // #end
  }

  /** Replaces one {@code $type$} field. */
  public void set$Type$(long index, StructField<R> field, $type$ value) {
    int at = positionOf(index, field, $type$.class);
    // #if byte
    writable(index).put(at, value);
    // #else
    writable(index).put$Type$(at, value);
    // #end
  }

  // #end

  /** One {@code boolean} field. */
  public boolean getBoolean(long index, StructField<R> field) {
    return readable(index).get(positionOf(index, field, boolean.class)) != 0;
  }

  /** Replaces one {@code boolean} field. */
  public void setBoolean(long index, StructField<R> field, boolean value) {
    writable(index).put(positionOf(index, field, boolean.class), (byte) (value ? 1 : 0));
  }

  /** Copies of all the structs. */
  public List<R> toList() {
    List<R> values = new ArrayList<>(heapLength());
    for (long i = 0; i < length; i++) {
      values.add(get(i));
    }
    return values;
  }

  @Override
  public StructArray<R> slice(long from, long to) {
    return new StructArray<>(layout, sliceSpan(from, to));
  }

  @Override
  void dropBuffers() {
    windows = null;
  }

  private ByteBuffer readable(long index) {
    region.checkReadable();
    return open(windows)[(int) (Objects.checkIndex(index, length) >> windowShift)];
  }

  private ByteBuffer writable(long index) {
    region.checkWritable();
    return readable(index);
  }

  private int positionOf(long index) {
    return ((int) index & ((1 << windowShift) - 1)) * stride;
  }

  private int positionOf(long index, StructField<R> field, Class<?> type) {
    if (field.layout.type != layout.type) {
      throw new IllegalArgumentException(field + " is no field of " + layout.name());
    }
    if (field.type() != type) {
      throw wrongType(field, type);
    }
    return positionOf(index) + field.offset;
  }

  private static IllegalArgumentException wrongType(StructField<?> field, Class<?> given) {
    return new IllegalArgumentException(
        field + " is of type " + field.type().getSimpleName() + ", not " + given.getSimpleName());
  }
}
