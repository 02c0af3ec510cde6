package cleat.cl;

import cleat.internal.Span;
import cleat.internal.opencl.Memory;
import java.lang.ref.Reference;
import java.nio.Buffer;

/** Memory with an address, which a driver uses directly. */
abstract sealed class NativeData extends HostData {
  private NativeData(long bytes) {
    super(bytes);
  }

  @Override
  final void copy(long offset, long address, long size, boolean toAddress) {
    long own = acquire() + offset;
    try {
      Memory.copy(toAddress ? own : address, toAddress ? address : own, size);
    } finally {
      release();
    }
  }

  /** The whole of a direct buffer. */
  static final class OfBuffer extends NativeData {
    private final Buffer buffer;

    OfBuffer(Buffer buffer, long bytes) {
      super(bytes);
      this.buffer = buffer;
    }

    @Override
    void checkWritable() {
      ElementData.checkWritable(buffer);
    }

    @Override
    long acquire() {
      ElementData.touch(buffer);
      return Memory.address(buffer);
    }

    @Override
    @SuppressWarnings("ReachabilityFenceUsage") // Callers call this from theirs.
    void release() {
      Reference.reachabilityFence(buffer);
    }
  }

  /** An off-heap array. */
  static final class OfSpan extends NativeData {
    private final Span span;

    OfSpan(Span span) {
      super(span.bytes());
      this.span = span;
    }

    @Override
    void checkWritable() {
      span.acquireForWrite();
      span.release();
    }

    @Override
    long acquire() {
      return span.acquire();
    }

    @Override
    void release() {
      span.release();
    }
  }
}
