package cleat.mem;

import cleat.internal.Region;
import cleat.internal.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array outside the Java heap, in the machine's byte order. It may be larger than 2 GiB, and
 * transfers and sorts take it without a copy. A new one is zeroed, and aligned to 128 bytes.
 *
 * <p>Every access is checked: a bad index is an {@link IndexOutOfBoundsException}, use after {@link
 * #close} an {@link IllegalStateException}, and a write to a read-only array an {@link
 * UnsupportedOperationException}. Threads may share an array as they would a heap array.
 */
public abstract class OffHeapArray implements AutoCloseable {
  static {
    Span.install(array -> array.span);
  }

  final Span span;
  final Region region;
  final long length;
  private final int elementBytes;

  OffHeapArray(Span span, int elementBytes) {
    this.span = span;
    this.region = span.region();
    this.length = span.bytes() / elementBytes;
    this.elementBytes = elementBytes;
  }

  /** The number of elements. */
  public final long length() {
    return length;
  }

  /**
   * The number of elements, as the bound of a loop: the JIT does best with an {@code int} one.
   *
   * @throws ArithmeticException if it does not fit
   */
  public final int intLength() {
    if (length > Integer.MAX_VALUE) {
      throw new ArithmeticException("the array's length, " + length + ", does not fit an int");
    }
    return (int) length;
  }

  /** The size of all the elements. */
  public final long byteSize() {
    return span.bytes();
  }

  /** Whether this is a file mapped for reading, or wraps a read-only buffer. */
  public final boolean isReadOnly() {
    return span.isReadOnly();
  }

  /** Whether this was made from a context, whose devices then reach it without staging. */
  public final boolean isPinned() {
    return span.isPinned();
  }

  /**
   * The elements from {@code from} up to {@code to}, without a copy. A slice shares this array's
   * lifetime: to close either is to close both.
   */
  public abstract OffHeapArray slice(long from, long to);

  /**
   * A view of the bytes, in the machine's order. After {@link #close} it reads stale bytes or
   * zeros, and its writes are lost.
   *
   * @throws UnsupportedOperationException from 2 GiB up; view a slice instead
   */
  public final ByteBuffer asByteBuffer() {
    if (byteSize() > Integer.MAX_VALUE) {
      throw new UnsupportedOperationException(
          "a buffer holds less than 2 GiB, and the array has " + byteSize() + " bytes; slice it");
    }
    return span.view(0, (int) byteSize());
  }

  /** For a mapped file, returns once the changes are on its disk. Otherwise it does nothing. */
  public final void flush() throws IOException {
    span.flush();
  }

  /**
   * Gives the memory back: at once, or when the transfers and native calls that are using it end.
   * Another thread's {@code get} and {@code set} may go on for a while, on stale bytes or zeros.
   * Closing twice is harmless. An array that is never closed is freed once it is unreachable.
   */
  @Override
  public final void close() {
    region.close();
    dropBuffers();
  }

  /** A closed array must not keep its address range from being reclaimed. */
  abstract void dropBuffers();

  /** Buffers that another thread's close may have dropped since the check. */
  static <T> T open(@Nullable T buffers) {
    if (buffers == null) {
      throw Region.closed();
    }
    return buffers;
  }

  final Span sliceSpan(long from, long to) {
    region.checkReadable();
    Objects.checkFromToIndex(from, to, length);
    return span.slice(from * elementBytes, (to - from) * elementBytes);
  }

  /** The length of a heap array that can hold the elements. */
  final int heapLength() {
    region.checkReadable();
    if (length > Integer.MAX_VALUE - 8) {
      throw new UnsupportedOperationException(
          "no heap array holds " + length + " elements; copy a slice");
    }
    return (int) length;
  }

  @Override
  public String toString() {
    return getClass().getNestHost().getSimpleName() + "[" + length + "]";
  }
}
