package cleat.internal;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The memory that an off-heap array and its slices share.
 *
 * <p>A native call counts itself in {@link #uses}, and the pages go back after the last. An element
 * access reads only a plain flag, which the JIT hoists out of a loop; a volatile one would make the
 * loop many times slower. It goes through a buffer, so {@link Lease} makes it safe to be late.
 */
public final class Region {
  enum Kind {
    ORDINARY,
    PINNED,
    FILE
  }

  final long address;
  final long bytes;
  final Kind kind;
  final boolean readOnly;
  final Handle uses;

  /** Null for memory that the caller owns. */
  private final @Nullable Lease lease;

  /** As much of the memory as one buffer holds. It keeps the lease while the region is in use. */
  private volatile @Nullable ByteBuffer start;

  private volatile @Nullable Runnable onClose;
  private boolean readable = true;
  private boolean writable;

  Region(Lease lease, long bytes, Kind kind, boolean readOnly) {
    this(
        lease,
        lease.address,
        lease.window(0, (int) Math.min(bytes, Integer.MAX_VALUE)),
        bytes,
        kind,
        readOnly);
  }

  Region(ByteBuffer borrowed, long address) {
    this(null, address, borrowed, borrowed.capacity(), Kind.ORDINARY, borrowed.isReadOnly());
  }

  private Region(
      @Nullable Lease lease,
      long address,
      ByteBuffer start,
      long bytes,
      Kind kind,
      boolean readOnly) {
    this.lease = lease;
    this.address = address;
    this.start = start;
    this.bytes = bytes;
    this.kind = kind;
    this.readOnly = readOnly;
    this.writable = !readOnly;
    this.uses = new Handle(address, "the array", unused -> vacate());
  }

  /** The check before an element is read. */
  public void checkReadable() {
    if (!readable) {
      throw closed();
    }
  }

  /** The check before an element is written. */
  public void checkWritable() {
    if (!writable) {
      throw readable && readOnly
          ? new UnsupportedOperationException("the array is read-only")
          : closed();
    }
  }

  /** A borrowed buffer whose arena has closed throws when it is read, as native code would not. */
  void checkOwner() {
    ByteBuffer borrowed = lease == null ? start : null;
    if (borrowed != null && bytes > 0) {
      borrowed.get(0);
    }
  }

  /** What any use after close throws. */
  public static IllegalStateException closed() {
    return new IllegalStateException("the array is closed");
  }

  /** Sets what {@link #close} runs last. */
  public void onClose(Runnable action) {
    onClose = action;
  }

  /** Refuses new uses, and does not wait for running ones. */
  public void close() {
    readable = false;
    writable = false;
    uses.close();
    Runnable action = onClose;
    if (action != null) {
      onClose = null;
      action.run();
    }
  }

  /** A buffer in the machine's byte order, which is writable even if the memory is not. */
  ByteBuffer window(long offset, int size) {
    ByteBuffer held = start;
    if (held == null) {
      throw closed();
    }
    try {
      ByteBuffer window =
          lease == null || offset + size <= held.capacity()
              ? held.slice((int) offset, size)
              : lease.window(offset, size);
      return window.order(ByteOrder.nativeOrder());
    } finally {
      Reference.reachabilityFence(held);
    }
  }

  private void vacate() {
    ByteBuffer held = start;
    start = null;
    try {
      if (lease != null) {
        lease.vacate();
      }
    } finally {
      Reference.reachabilityFence(held);
    }
  }
}
