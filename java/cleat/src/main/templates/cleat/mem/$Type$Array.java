package cleat.mem;

import cleat.cl.CLContext;
import cleat.internal.Pinning;
import cleat.internal.Span;
import cleat.internal.Spans;
import java.io.IOException;
// #if byte
// #else
import java.nio.$Type$Buffer;
// #end
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An off-heap array of {@code $type$}.
 *
 * <p>The bulk operations run in vectorised C, and give what the plain Java loop would, but for the
 * order of a floating-point sum. Two arrays must have the same length. If they overlap, the result
 * is as if the argument had been copied first.
 */
public sealed class $Type$Array extends OffHeapArray {
  private static final int TYPE = $CODE$;

  /** The collector waits for a copy to or from the heap, so one step is short. */
  private static final int COPY_STEP_LENGTH = (1 << 20) / $Box$.BYTES;

  /** Null after close, and in a {@link Large}. */
  private @Nullable $Type$Buffer whole;

  private $Type$Array(Span span, @Nullable $Type$Buffer whole) {
    super(span, $Box$.BYTES);
    this.whole = whole;
  }

  private static $Type$Array on(Span span) {
    return span.bytes() <= Integer.MAX_VALUE
        ? new $Type$Array(span, typed(span.window(0, (int) span.bytes())))
        : new Large(span);
  }

  private static $Type$Buffer typed(ByteBuffer bytes) {
    // #if byte
    return bytes;
    // #else
    return bytes.as$Type$Buffer();
    // #end
  }

  /**
   * A new array of zeros.
   *
   * @throws IllegalArgumentException if the length is negative, or more than the machine holds
   */
  public static $Type$Array allocate(long length) {
    return on(Spans.allocate(Spans.bytesOf(length, $Box$.BYTES)));
  }

  /**
   * A new array of zeros in pinned memory, which the context's devices read and write without
   * staging. Pinning is slow, so keep such an array for many transfers. The context closes it.
   */
  public static $Type$Array allocate(CLContext context, long length) {
    return on(Pinning.allocate(context, Spans.bytesOf(length, $Box$.BYTES)));
  }

  /** A new array with a copy of the values. */
  public static $Type$Array copyOf($type$[] values) {
    $Type$Array array = allocate(values.length);
    array.copyFrom(0, values, 0, values.length);
    return array;
  }

  /** A whole file, read-only. It must not shrink while it is mapped. */
  public static $Type$Array map(Path file) throws IOException {
    return on(Spans.map(file, $Box$.BYTES, false));
  }

  /** A whole file; writes to the array change it. */
  public static $Type$Array mapWritable(Path file) throws IOException {
    return on(Spans.map(file, $Box$.BYTES, true));
  }

  /** The first elements of a file, which is created or grown as needed, and never cut. */
  public static $Type$Array mapWritable(Path file, long length) throws IOException {
    return on(Spans.mapGrowing(file, Spans.bytesOf(length, $Box$.BYTES)));
  }

  /**
   * An array on the remaining bytes of a direct buffer, whatever its byte order. Closing the array
   * leaves the buffer as it is. If the buffer's owner frees it by hand, that must come later.
   */
  public static $Type$Array wrap(ByteBuffer direct) {
    return on(Spans.borrow(direct, $Box$.BYTES));
  }

  /** The element at an index. */
  public $type$ get(int index) {
    region.checkReadable();
    $Type$Buffer buffer = open(whole);
    return buffer.get(checked(index, buffer));
  }

  /** The element at an index. */
  public $type$ get(long index) {
    region.checkReadable();
    return get((int) Objects.checkIndex(index, length));
  }

  /** Replaces the element at an index. */
  public void set(int index, $type$ value) {
    region.checkWritable();
    $Type$Buffer buffer = open(whole);
    buffer.put(checked(index, buffer), value);
  }

  /** Replaces the element at an index. */
  public void set(long index, $type$ value) {
    region.checkWritable();
    set((int) Objects.checkIndex(index, length), value);
  }

  /**
   * The mask changes nothing. It shows the JIT that the element's byte offset fits an int, without
   * which it does not vectorise a loop over a buffer.
   */
  private static int checked(int index, $Type$Buffer buffer) {
    return Objects.checkIndex(index, buffer.limit() & (Integer.MAX_VALUE / $Box$.BYTES));
  }

  /** The buffer that holds a valid index. */
  $Type$Buffer bufferAt(long index) {
    return open(whole);
  }

  int positionOf(long index) {
    return (int) index;
  }

  @Override
  void dropBuffers() {
    whole = null;
  }

  @Override
  public $Type$Array slice(long from, long to) {
    return on(sliceSpan(from, to));
  }

  /** A view of the elements, on the terms of {@link #asByteBuffer}. */
  public $Type$Buffer asBuffer() {
    return typed(asByteBuffer());
  }

  /** A copy on the heap. */
  public $type$[] toArray() {
    $type$[] values = new $type$[heapLength()];
    copyTo(0, values, 0, values.length);
    return values;
  }

  /** Copies {@code count} elements, from {@code index} on, to {@code target} from {@code start}. */
  public void copyTo(long index, $type$[] target, int start, int count) {
    region.checkReadable();
    copy(index, target, start, count, true);
  }

  /** Copies {@code count} values, from {@code start} on, to this array from {@code index}. */
  public void copyFrom(long index, $type$[] source, int start, int count) {
    region.checkWritable();
    copy(index, source, start, count, false);
  }

  private void copy(long index, $type$[] heap, int start, int count, boolean toHeap) {
    Objects.checkFromIndexSize(index, count, length);
    Objects.checkFromIndexSize(start, count, heap.length);
    for (int done = 0, step; done < count; done += step) {
      $Type$Buffer buffer = bufferAt(index + done);
      int position = positionOf(index + done);
      step = Math.min(Math.min(count - done, COPY_STEP_LENGTH), buffer.limit() - position);
      if (toHeap) {
        buffer.get(position, heap, start + done, step);
      } else {
        buffer.put(position, heap, start + done, step);
      }
    }
  }

  /** {@code this[i] = source[i]}. */
  public void copyFrom($Type$Array source) {
    Bulk.update(Bulk.COPY, this, source, 0, TYPE);
  }

  /** {@code this[i] = value}. */
  public void fill($type$ value) {
    Bulk.update(Bulk.FILL, this, this, bitsOf(value), TYPE);
  }

  /** {@code this[i] += other[i]}. */
  public void add($Type$Array other) {
    Bulk.update(Bulk.ADD, this, other, 0, TYPE);
  }

  /** {@code this[i] -= other[i]}. */
  public void subtract($Type$Array other) {
    Bulk.update(Bulk.SUBTRACT, this, other, 0, TYPE);
  }

  /** {@code this[i] *= other[i]}. */
  public void multiply($Type$Array other) {
    Bulk.update(Bulk.MULTIPLY, this, other, 0, TYPE);
  }

  /** {@code this[i] *= factor}. */
  public void scale($type$ factor) {
    Bulk.update(Bulk.SCALE, this, this, bitsOf(factor), TYPE);
  }

  /** {@code this[i] += other[i] * factor}. */
  public void multiplyAdd($Type$Array other, $type$ factor) {
    Bulk.update(Bulk.MULTIPLY_ADD, this, other, bitsOf(factor), TYPE);
  }

  // #if float double
  /** The sum, in {@code double} arithmetic, in an order that depends on the length alone. */
  public double sum() {
    return Double.longBitsToDouble(Bulk.reduce(Bulk.SUM, this, this, TYPE));
  }

  /** The sum of {@code this[i] * other[i]}, on the terms of {@link #sum}. */
  public double dot($Type$Array other) {
    return Double.longBitsToDouble(Bulk.reduce(Bulk.DOT, this, other, TYPE));
  }

  // #else
  /** The sum, in {@code long} arithmetic. */
  public long sum() {
    return Bulk.reduce(Bulk.SUM, this, this, TYPE);
  }

  /** The sum of {@code this[i] * other[i]}, in {@code long} arithmetic. */
  public long dot($Type$Array other) {
    return Bulk.reduce(Bulk.DOT, this, other, TYPE);
  }

  // #end
  /**
   * The least element, as {@link Math#min} would find it.
   *
   * @throws NoSuchElementException if there is none
   */
  public $type$ min() {
    return extreme(Bulk.MIN);
  }

  /**
   * The greatest element, as {@link Math#max} would find it.
   *
   * @throws NoSuchElementException if there is none
   */
  public $type$ max() {
    return extreme(Bulk.MAX);
  }

  private $type$ extreme(int which) {
    region.checkReadable();
    if (length == 0) {
      throw new NoSuchElementException("the array is empty");
    }
    long bits = Bulk.reduce(which, this, this, TYPE);
    // #if float
    return Float.intBitsToFloat((int) bits);
    // #end
    // #if double
    return Double.longBitsToDouble(bits);
    // #end
    // #if long
    return bits;
    // #end
    // #if byte short char int
    return ($type$) bits;
    // #end
  }

  private static long bitsOf($type$ value) {
    // #if float
    return Float.floatToRawIntBits(value);
    // #end
    // #if double
    return Double.doubleToRawLongBits(value);
    // #end
    // #if byte short char int long
    return value;
    // #end
  }

  /**
   * An array that no one buffer holds. With a branch in place of this class, one such array would
   * slow every loop in the program: the JIT profiles a branch once, but a class at each call.
   */
  private static final class Large extends $Type$Array {
    private static final int WINDOW_SHIFT = 27;
    private static final int WINDOW_LENGTH = 1 << WINDOW_SHIFT;

    /** Null after close. */
    private $Type$Buffer @Nullable [] windows;

    Large(Span span) {
      super(span, null);
      windows = new $Type$Buffer[(int) ((length - 1) >> WINDOW_SHIFT) + 1];
      for (int i = 0; i < windows.length; i++) {
        long start = (long) i << WINDOW_SHIFT;
        int count = (int) Math.min(WINDOW_LENGTH, length - start);
        windows[i] = typed(span.window(start * $Box$.BYTES, count * $Box$.BYTES));
      }
    }

    @Override
    public $type$ get(int index) {
      return get((long) index);
    }

    @Override
    public $type$ get(long index) {
      region.checkReadable();
      return bufferAt(Objects.checkIndex(index, length)).get(positionOf(index));
    }

    @Override
    public void set(int index, $type$ value) {
      set((long) index, value);
    }

    @Override
    public void set(long index, $type$ value) {
      region.checkWritable();
      bufferAt(Objects.checkIndex(index, length)).put(positionOf(index), value);
    }

    @Override
    $Type$Buffer bufferAt(long index) {
      return open(windows)[(int) (index >> WINDOW_SHIFT)];
    }

    @Override
    int positionOf(long index) {
      return (int) index & (WINDOW_LENGTH - 1);
    }

    @Override
    void dropBuffers() {
      windows = null;
    }
  }
}
