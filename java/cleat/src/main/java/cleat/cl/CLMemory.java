package cleat.cl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Shortcuts;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Memory on a device: a buffer, an image or a pipe. */
public abstract sealed class CLMemory extends CLResource permits CLBuffer, CLImage, CLPipe {
  /** How memory will be used. With none, kernels and the host may both read and write it. */
  public enum Flag {
    /** Kernels only write it. */
    WRITE_ONLY(1 << 1),
    /** Kernels only read it. */
    READ_ONLY(1 << 2),
    /** It lies in memory that the host can reach, so that mapping it is cheap. */
    ALLOC_HOST_PTR(1 << 4),
    /** The host only writes it. */
    HOST_WRITE_ONLY(1 << 7),
    /** The host only reads it. */
    HOST_READ_ONLY(1 << 8),
    /** The host neither reads nor writes it, once it is made. */
    HOST_NO_ACCESS(1 << 9);

    final long bit;

    Flag(long bit) {
      this.bit = bit;
    }

    static long bits(Flag[] flags) {
      long bits = 0;
      for (Flag flag : flags) {
        bits |= Objects.requireNonNull(flag, "a flag is null").bit;
      }
      return bits;
    }
  }

  static final long USE_HOST_PTR = 1 << 3;
  static final long COPY_HOST_PTR = 1 << 5;
  static final int TYPE = 0x1100;
  private static final int FLAGS = 0x1101;
  static final int SIZE = 0x1102;
  static final int CONTEXT = 0x1106;

  /** Those of the buffer that this is, or lies in; null unless the driver needs them kept. */
  final @Nullable SubBuffers subBuffers;

  private final long flags;

  /** Takes over a reference, and a use of {@code subBuffers}. */
  CLMemory(CLContext context, long address, String what, @Nullable SubBuffers subBuffers) {
    this(
        context,
        address,
        what,
        subBuffers,
        Errors.undoing(
            () -> release(address, subBuffers), () -> Info.word(Shortcuts.MEMORY, address, FLAGS)));
  }

  // The driver is asked before the object exists, as its context may close it at once.
  private CLMemory(
      CLContext context, long address, String what, @Nullable SubBuffers subBuffers, long flags) {
    super(context, address, Shortcuts.MEMORY, lifetime(context, address, what, subBuffers));
    this.subBuffers = subBuffers;
    this.flags = flags;
  }

  private static Lifetime lifetime(
      CLContext context, long address, String what, @Nullable SubBuffers subBuffers) {
    KernelLocks kernelLocks = context.kernelLocks;
    return Lifetime.ofArgument(
        context,
        address,
        what,
        memory -> {
          kernelLocks.passThrough();
          release(memory, subBuffers);
        });
  }

  /** Starts a use of {@link #subBuffers}. The caller holds this open. */
  final @Nullable SubBuffers shareSubBuffers() {
    if (subBuffers != null) {
      subBuffers.acquire();
    }
    return subBuffers;
  }

  private static void release(long memory, @Nullable SubBuffers subBuffers) {
    OpenCL.clReleaseMemObject(memory);
    if (subBuffers != null) {
      subBuffers.release();
    }
  }

  /** The flags that it has. */
  public final Set<Flag> flags() {
    EnumSet<Flag> set = EnumSet.allOf(Flag.class);
    set.removeIf(flag -> !has(flag));
    return set;
  }

  /** How many mappings of it exist, as the driver last counted. */
  public final int mapCount() {
    return infoInt(0x1104);
  }

  /** Calls back when the driver frees it: after it is closed, and its last command has ended. */
  public final void onRelease(Runnable callback) {
    notifyBy(
        callback,
        token -> OpenCL.clSetMemObjectDestructorCallback(address, Callbacks.OBJECT, token));
  }

  /** Has the driver call back when it frees raw memory. Returns the status. */
  static int whenFreed(long memory, Runnable callback) {
    return Retries.of(
        () ->
            register(
                callback,
                token -> OpenCL.clSetMemObjectDestructorCallback(memory, Callbacks.OBJECT, token)));
  }

  final boolean has(Flag flag) {
    return (flags & flag.bit) != 0;
  }

  final void checkHostAccess(boolean write) {
    Flag opposite = write ? Flag.HOST_READ_ONLY : Flag.HOST_WRITE_ONLY;
    if (has(opposite) || has(Flag.HOST_NO_ACCESS)) {
      throw new IllegalArgumentException(
          "the host may not "
              + (write ? "write" : "read")
              + " memory that is "
              + (has(opposite) ? opposite : Flag.HOST_NO_ACCESS));
    }
  }

  final void checkHostAccess(CLMapping.Mode mode) {
    if (Objects.requireNonNull(mode, "the mode is null").reads) {
      checkHostAccess(false);
    }
    if (mode.writes) {
      checkHostAccess(true);
    }
  }

  /** {@code what} names the memory of {@code total} bytes that the range must lie in. */
  static void checkRange(long offset, long length, long total, String what) {
    if (offset < 0 || length < 0 || length > total - offset) {
      throw new IndexOutOfBoundsException(
          length
              + " bytes at offset "
              + offset
              + " do not fit "
              + what
              + " of "
              + total
              + " bytes");
    }
  }

  /** Takes the pattern of a fill, and checks that the range holds a whole number of them. */
  static byte[] fillPattern(Object value, long offset, long bytes) {
    byte[] pattern = Values.bytesOf(value);
    if (Integer.bitCount(pattern.length) != 1 || pattern.length > 128) {
      throw new IllegalArgumentException(
          "a pattern takes a power of two bytes up to 128, not " + pattern.length);
    }
    if ((offset | bytes) % pattern.length != 0) {
      throw new IllegalArgumentException(
          bytes
              + " bytes at offset "
              + offset
              + " are not whole patterns of "
              + pattern.length
              + " bytes");
    }
    return pattern;
  }
}
