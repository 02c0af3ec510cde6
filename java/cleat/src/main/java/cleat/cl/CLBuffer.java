package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Bytes on a device. A kernel takes it for any {@code global} or {@code constant} pointer. */
public final class CLBuffer extends CLMemory {
  private static final long MIN_PIPED_UPLOAD_BYTES = 4 << 20;

  /** May be 0, though the driver's buffer then has one byte. */
  private final long bytes;

  private CLBuffer(CLContext context, long address, long bytes) {
    this(context, address, bytes, context.keepsSubBuffers ? new SubBuffers(context) : null);
  }

  private CLBuffer(CLContext context, long address, long bytes, @Nullable SubBuffers subBuffers) {
    super(context, address, "the buffer", subBuffers);
    this.bytes = bytes;
  }

  static CLBuffer create(CLContext context, long bytes, long flags, long host, long[] properties) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a buffer cannot have " + bytes + " bytes");
    }
    context.checkAllocation(bytes);
    try (Call call = new Call(context)) {
      long size = Math.max(bytes, 1);
      long memory =
          properties.length == 0
              ? OpenCL.clCreateBuffer(context.address, flags, size, host, call.statusOut())
              : OpenCL.clCreateBufferWithProperties(
                  context.address,
                  Properties.put(call, properties),
                  flags,
                  size,
                  host,
                  call.statusOut());
      return new CLBuffer(
          context, call.made(memory, "creating a buffer of " + bytes + " bytes"), bytes);
    }
  }

  static CLBuffer upload(CLContext context, HostData data, long flags) {
    long bytes = Transfer.sizeOf(data);
    boolean writable = (flags & (Flag.HOST_READ_ONLY.bit | Flag.HOST_NO_ACCESS.bit)) == 0;
    if (bytes == 0) {
      return create(context, 0, flags, 0, Properties.NONE);
    }
    if (bytes >= MIN_PIPED_UPLOAD_BYTES && writable && data instanceof ArrayData array) {
      return pipe(create(context, bytes, flags, 0, Properties.NONE), array);
    }
    try (Call call = new Call(context)) {
      long address = data.acquire();
      try {
        if (address == 0) {
          address = call.scratch.allocate(bytes);
          data.copyAll(address, true);
        }
        return create(context, bytes, flags | COPY_HOST_PTR, address, Properties.NONE);
      } finally {
        data.release();
      }
    }
  }

  private static CLBuffer pipe(CLBuffer buffer, ArrayData array) {
    CLContext context = buffer.context;
    try (Call call = new Call(context)) {
      array.pipe(context.state.engine(context.device().address), 0, call.use(buffer), 0, true);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  static CLBuffer over(CLContext context, HostData data, long flags) {
    if (Transfer.sizeOf(data) == 0 || !(data instanceof NativeData)) {
      throw new IllegalArgumentException(
          "a buffer can only lie in a direct buffer of native byte order, or in an off-heap array,"
              + " that is not empty: the collector moves heap memory. Copy it with upload");
    }
    data.checkWritable();
    try (Call call = new Call(context)) {
      long host = data.acquire();
      long memory = Errors.undoing(data::release, () -> createIn(call, context, host, data, flags));
      return new CLBuffer(context, memory, data.bytes);
    }
  }

  /** The raw buffer releases {@code data} when it is freed. */
  private static long createIn(Call call, CLContext context, long host, HostData data, long flags) {
    long memory =
        call.made(
            OpenCL.clCreateBuffer(
                context.address, flags | USE_HOST_PTR, data.bytes, host, call.statusOut()),
            "creating a buffer in host memory");
    int status = whenFreed(memory, data::release);
    if (status != 0) {
      OpenCL.clReleaseMemObject(memory);
      throw Errors.of(status, "tying a buffer to its host memory");
    }
    return memory;
  }

  static CLBuffer adopt(CLContext context, long memory) {
    long bytes = Info.word(Shortcuts.MEMORY, memory, SIZE);
    return new CLBuffer(context, Adoption.retain(memory, OpenCL::clRetainMemObject), bytes);
  }

  /** Its size. */
  public long byteSize() {
    return bytes;
  }

  /**
   * A buffer that is a range of this one, and may outlive it. The offset must be a multiple of
   * {@link CLDevice#baseAlignmentBytes}. With no flags, it has this buffer's.
   */
  public CLBuffer subBuffer(long offset, long bytes, Flag... flags) {
    checkRange(offset, bytes);
    try (Call call = new Call(this)) {
      SubBuffers.Part part = new SubBuffers.Part(address, offset, bytes, Flag.bits(flags));
      long memory =
          subBuffers == null ? create(call, part) : subBuffers.take(part, () -> create(call, part));
      return new CLBuffer(context, memory, bytes, shareSubBuffers());
    }
  }

  private static long create(Call call, SubBuffers.Part part) {
    long range = call.scratch.words(part.offset(), part.bytes(), 0);
    return call.made(
        OpenCL.clCreateSubBuffer(part.parent(), part.flags(), 0x1220, range, call.statusOut()),
        "creating a sub-buffer of " + part.bytes() + " bytes at " + part.offset());
  }

  /** Runs a blocking transfer that is no {@link Command}, and never waits for a user event. */
  void aside(Runnable transfer) {
    if (subBuffers == null) {
      transfer.run();
      return;
    }
    context.gates.enter();
    try {
      transfer.run();
    } finally {
      context.gates.leave();
    }
  }

  /** Where a sub-buffer starts in its parent; 0 for any other buffer. */
  public long offset() {
    return infoLong(0x1108);
  }

  /** A one-dimensional image of these bytes, for a kernel's {@code image1d_buffer_t}. */
  public CLImage asImage(ImageFormat format) {
    return CLImage.onBuffer(this, Objects.requireNonNull(format, "the format is null"));
  }

  void checkRange(long offset, long size) {
    checkRange(offset, size, bytes, "a buffer");
  }
}
