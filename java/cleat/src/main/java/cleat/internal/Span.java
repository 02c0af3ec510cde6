package cleat.internal;

import cleat.mem.OffHeapArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bytes of one off-heap array or slice, as the rest of Cleat sees them. */
public final class Span {
  private static volatile @Nullable Function<OffHeapArray, Span> spans;

  private final Region region;
  private final long offset;
  private final long bytes;

  Span(Region region) {
    this(region, 0, region.bytes);
  }

  private Span(Region region, long offset, long bytes) {
    this.region = region;
    this.offset = offset;
    this.bytes = bytes;
  }

  /** {@link OffHeapArray} calls this before any array exists. */
  public static void install(Function<OffHeapArray, Span> installed) {
    spans = installed;
  }

  public static Span of(OffHeapArray array) {
    Objects.requireNonNull(array, "the array is null");
    return Objects.requireNonNull(spans).apply(array);
  }

  public Region region() {
    return region;
  }

  public long bytes() {
    return bytes;
  }

  public boolean isPinned() {
    return region.kind == Region.Kind.PINNED;
  }

  public boolean isReadOnly() {
    return region.readOnly;
  }

  /** The address, for native code to read until the matching {@link #release}. */
  public long acquire() {
    region.checkOwner();
    long address = region.uses.acquire() + offset;
    // Native code would die of a signal where Java gets an error.
    if (region.kind == Region.Kind.FILE && bytes > 0 && !Mappings.isInFile(address + bytes - 1)) {
      release();
      throw new UncheckedIOException(new IOException("the array's file has been cut short"));
    }
    return address;
  }

  /** As {@link #acquire}, for native code that writes. */
  public long acquireForWrite() {
    region.checkWritable();
    return acquire();
  }

  /** Ends one use, on any thread. */
  public void release() {
    region.uses.release();
  }

  public Span slice(long start, long size) {
    region.uses.checkOpen();
    return new Span(region, offset + Objects.checkFromIndexSize(start, size, bytes), size);
  }

  /** A buffer for Cleat's own use: before a write, call {@link Region#checkWritable}. */
  public ByteBuffer window(long start, int size) {
    return region.window(offset + Objects.checkFromIndexSize(start, size, bytes), size);
  }

  /** A buffer that users may have. */
  public ByteBuffer view(long start, int size) {
    region.uses.checkOpen();
    ByteBuffer window = window(start, size);
    return isReadOnly() ? window.asReadOnlyBuffer().order(window.order()) : window;
  }

  /** Writes a mapped file's changes to its disk. */
  public void flush() throws IOException {
    long address = acquire();
    try {
      long result = region.kind == Region.Kind.FILE ? Mappings.flush(address, bytes) : 0;
      if (result < 0) {
        throw new IOException("the array's file could not be written: " + Mappings.problem(result));
      }
    } finally {
      release();
    }
  }
}
