package cleat.cl;

import cleat.internal.Handle;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Device memory that the host can reach for a while. Offsets count bytes, and numbers are in native
 * byte order. The first access waits for the map command, if that has not completed.
 *
 * <p>It is not a {@link ByteBuffer}, because one of those would still point at the memory after it
 * was unmapped. Any access after {@link #close} throws {@link IllegalStateException}.
 */
public final class CLMapping implements AutoCloseable {
  /** What the host will do. */
  public enum Mode {
    /** Only read. */
    READ(1, true, false),
    /** Write some of the bytes, and keep the rest. */
    WRITE(2, false, true),
    /** Read and write. */
    READ_WRITE(3, true, true),
    /** Write every byte, so the old ones need not be fetched. */
    OVERWRITE(4, false, true);

    final long bits;
    final boolean reads;
    final boolean writes;

    Mode(long bits, boolean reads, boolean writes) {
      this.bits = bits;
      this.reads = reads;
      this.writes = writes;
    }
  }

  record Layout(long bytes, long rowPitch, long slicePitch) {
    static Layout linear(long bytes) {
      return new Layout(bytes, bytes, bytes);
    }
  }

  /** Windows start this far apart, and overlap, so that any number lies within one. */
  private static final int WINDOW_STRIDE = 1 << 30;

  private final @Nullable CLCommandQueue queue;
  private final @Nullable RawEvent mapped;
  private final @Nullable Unmapper unmapper;
  private final Mode mode;
  private final Layout layout;
  private final long bytes;
  private final ByteBuffer[] windows;
  private final Lifetime lifetime;
  private final Handle uses;
  private volatile boolean ready;

  /** {@code mapped} is the map command's raw event, which {@code unmap} releases. */
  private CLMapping(
      CLContext context,
      @Nullable CLCommandQueue queue,
      @Nullable RawEvent mapped,
      long address,
      Mode mode,
      Layout layout,
      LongConsumer unmap) {
    this.queue = queue;
    this.mapped = mapped;
    this.mode = mode;
    this.layout = layout;
    unmapper = unmap instanceof Unmapper real ? real : null;
    bytes = layout.bytes;
    windows = new ByteBuffer[(int) ((bytes + WINDOW_STRIDE - 1) / WINDOW_STRIDE)];
    for (int i = 0; i < windows.length; i++) {
      long start = (long) i * WINDOW_STRIDE;
      windows[i] =
          Memory.view(address + start, (int) Math.min(bytes - start, WINDOW_STRIDE + Long.BYTES));
    }
    lifetime = Lifetime.in(context, address, "the mapping", unmap);
    uses = lifetime.handle;
    lifetime.start(this);
  }

  /** Ends a command that has called clEnqueueMapBuffer or clEnqueueMapImage. */
  static CLMapping ofMemory(
      Command c, CLMemory object, PendingMaps.Mapped map, Mode mode, Layout layout) {
    long memory = object.address;
    Unmapper.Unmap unmap =
        (queue, at, waits, out) -> OpenCL.clEnqueueUnmapMemObject(queue, memory, at, 1, waits, out);
    return of(
        c,
        map.event(),
        map.address(),
        mode,
        layout,
        new Unmapper(c, map.event(), unmap, object.keep()));
  }

  static CLMapping empty(Command c, Mode mode) {
    RawEvent mapped = c.pause().hold();
    return of(c, mapped, 0, mode, Layout.linear(0), address -> mapped.release());
  }

  static CLMapping of(
      Command c, RawEvent mapped, long address, Mode mode, Layout layout, LongConsumer unmap) {
    c.flush();
    return new CLMapping(c.owner.context, c.owner, mapped, address, mode, layout, unmap);
  }

  /**
   * Of a buffer that a native kernel has been given. {@code left} completes after the last access.
   */
  static CLMapping lent(CLBuffer buffer, long address, CompletableFuture<Void> left) {
    Layout layout = Layout.linear(buffer.byteSize());
    return new CLMapping(
        buffer.context,
        null,
        null,
        address,
        Mode.READ_WRITE,
        layout,
        unused -> left.complete(null));
  }

  /** For a blocking map. */
  CLMapping awaited() {
    try {
      enter(0, 0, false);
      leave();
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** How many bytes are mapped. */
  public long byteSize() {
    return bytes;
  }

  /** The bytes from one row of an image to the next. */
  public long rowPitch() {
    return layout.rowPitch;
  }

  /** The bytes from one slice of an image to the next. */
  public long slicePitch() {
    return layout.slicePitch;
  }

  /** A new reference to the event of the map command. */
  public CLEvent event() {
    CLContext context = mappedOn().context;
    acquire();
    try {
      return CLEvent.of(context, Objects.requireNonNull(mapped).hold());
    } finally {
      leave();
    }
  }

  // #each
  /** The number that starts at this byte. */
  public $type$ get$Type$(long offset) {
    enter(offset, $Box$.BYTES, false);
    try {
      // #if byte
      return window(offset).get(place(offset));
      // #else
      return window(offset).get$Type$(place(offset));
      // #end
    } finally {
      leave();
    }
  }

  /** Stores a number, from this byte on. */
  public void put$Type$(long offset, $type$ value) {
    enter(offset, $Box$.BYTES, true);
    try {
      // #if byte
      window(offset).put(place(offset), value);
      // #else
      window(offset).put$Type$(place(offset), value);
      // #end
    } finally {
      leave();
    }
  }

  // #end

  /** Fills {@code to} with the bytes from {@code offset} on. */
  public void read(long offset, HostData to) {
    copy(offset, to, false);
  }

  /** Stores all of {@code from}, from {@code offset} on. */
  public void write(long offset, HostData from) {
    copy(offset, from, true);
  }

  private void copy(long offset, HostData host, boolean write) {
    long address = enter(offset, Transfer.sizeOf(host), write);
    try {
      if (!write) {
        host.checkWritable();
      }
      host.copyAll(address + offset, write);
    } finally {
      leave();
    }
  }

  /** Unmaps, and returns an event for other queues, or an out-of-order one, to wait for. */
  public CLEvent enqueueUnmap() {
    CLCommandQueue on = mappedOn();
    acquire();
    leave();
    RawEvent unmapped = unmapper == null ? null : unmapper.eventOf(this::close);
    close();
    return unmapped == null ? on.enqueueMarker() : CLEvent.of(on.context, unmapped);
  }

  /**
   * Unmaps, on the queue that mapped it, without waiting. If the driver refuses, that queue's
   * {@code finish} throws. Closing twice is harmless.
   */
  @Override
  public void close() {
    lifetime.close();
  }

  private CLCommandQueue mappedOn() {
    if (queue == null) {
      throw new IllegalStateException("a native kernel's memory is not mapped by a command");
    }
    return queue;
  }

  private long acquire() {
    if (!uses.isOpen()) {
      throw new IllegalStateException("the mapping is closed: its memory has been unmapped");
    }
    return uses.acquire();
  }

  private long enter(long offset, long size, boolean write) {
    long address = acquire();
    try {
      CLMemory.checkRange(offset, size, bytes, "a mapping");
      if (write && !mode.writes) {
        throw new IllegalStateException(
            "the memory is mapped for " + mode + ", and cannot be written");
      }
      if (!ready && mapped != null) {
        CLEvent.await(mapped);
        ready = true;
      }
      return address;
    } catch (RuntimeException e) {
      leave();
      throw e;
    }
  }

  private void leave() {
    try {
      uses.release();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private ByteBuffer window(long offset) {
    return windows[(int) (offset / WINDOW_STRIDE)];
  }

  private static int place(long offset) {
    return (int) (offset % WINDOW_STRIDE);
  }
}
