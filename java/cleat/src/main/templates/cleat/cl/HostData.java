package cleat.cl;

import cleat.internal.Span;
import cleat.mem.OffHeapArray;
import java.nio.Buffer;
import java.util.Objects;

/**
 * The host's side of a transfer: a range of an array, an NIO buffer or an off-heap array. Making
 * one copies nothing.
 *
 * <p>Until a transfer has completed, leave its memory alone. The transfer keeps it alive.
 */
public abstract sealed class HostData permits ArrayData, NativeData, ElementData, RectData {
  final long bytes;

  HostData(long bytes) {
    this.bytes = bytes;
  }

  // #each
  /** The whole array. */
  public static HostData of($type$[] array) {
    return of(array, 0, Objects.requireNonNull(array, "the array is null").length);
  }

  /** {@code count} elements, from index {@code first}. */
  public static HostData of($type$[] array, int first, int count) {
    Objects.checkFromIndexSize(
        first, count, Objects.requireNonNull(array, "the array is null").length);
    return new ArrayData(array, first, count);
  }

  // #end

  /**
   * The elements from the buffer's position to its limit, neither of which moves. A buffer of wider
   * elements than bytes gives their values, whatever its byte order.
   */
  public static HostData of(Buffer buffer) {
    return ElementData.wrap(Objects.requireNonNull(buffer, "the NIO buffer is null"));
  }

  /** The whole of an off-heap array, or of a slice. */
  public static HostData of(OffHeapArray array) {
    return new NativeData.OfSpan(Span.of(array));
  }

  /** How many bytes a transfer moves. */
  public final long byteSize() {
    return bytes;
  }

  /** Only these rows, which a transfer takes one after the other. The gaps are left alone. */
  public final HostData rect(Rect rect) {
    return new RectData(this, rect);
  }

  /** Throws if a transfer may not write here. */
  void checkWritable() {}

  /** The address, valid until {@link #release}; or 0 if the bytes have to be copied. */
  long acquire() {
    return 0;
  }

  void release() {}

  /** Whether no driver can write here, so that only Cleat's own copies change it. */
  boolean isHeap() {
    return false;
  }

  /** What the offsets and sizes of {@link #copy} must be multiples of. */
  int granule() {
    return 1;
  }

  /** Copies a part of this to an address, or else from it. */
  abstract void copy(long offset, long address, long size, boolean toAddress);

  final void copyAll(long address, boolean toAddress) {
    copy(0, address, bytes, toAddress);
  }
}
