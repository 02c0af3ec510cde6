package cleat.cl;

import cleat.internal.CLAccess;
import cleat.internal.CStrings;
import cleat.internal.Handle;
import cleat.internal.opencl.Callbacks;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL object. Closing it is harmless at any time and from any thread: calls that are running
 * and commands that are enqueued still complete, and later calls throw {@link
 * IllegalStateException}. One that is never closed is closed with its context, or once it is
 * unreachable.
 */
public abstract sealed class CLObject implements AutoCloseable
    permits CLPlatform, CLDevice, CLContext, CLResource {
  static {
    CLAccess.install(new Access());
  }

  /** Valid only while a use is held. */
  final long address;

  /** Null for platforms and root devices, which last as long as the process. */
  final @Nullable Handle uses;

  private final @Nullable Lifetime lifetime;
  private final int infoKind;

  CLObject(long address, int infoKind, @Nullable Lifetime lifetime) {
    this.address = address;
    this.infoKind = infoKind;
    this.lifetime = lifetime;
    this.uses = lifetime == null ? null : lifetime.handle;
    if (lifetime != null) {
      lifetime.start(this);
    }
  }

  /**
   * The raw handle, such as a {@code cl_mem}, for LWJGL or C. It is valid while this object is open
   * and reachable; retain it to keep it longer.
   */
  public final long handle() {
    checkOpen();
    return address;
  }

  /** Whether this object, or its context, has been closed. */
  public final boolean isClosed() {
    return uses != null && !uses.isOpen();
  }

  /** Releases this object. Closing twice is harmless. */
  @Override
  public final void close() {
    if (lifetime != null) {
      lifetime.close();
    }
  }

  /** Answers a {@code clGet*Info} query of 32 bits that has no getter, such as a vendor's. */
  public final int infoInt(int param) {
    return (int) number(infoKind, 0, allowed(param), Integer.BYTES);
  }

  /** As {@link #infoInt}, for a {@code size_t}, {@code cl_ulong}, bit field or handle. */
  public final long infoLong(int param) {
    return number(infoKind, 0, allowed(param), Long.BYTES);
  }

  /** As {@link #infoInt}, for text. */
  public final String infoString(int param) {
    return CStrings.decode(infoBytes(param), 0);
  }

  /** As {@link #infoInt}, for any answer, in native byte order. */
  public final byte[] infoBytes(int param) {
    return bytes(infoKind, 0, allowed(param));
  }

  @Override
  public String toString() {
    return getClass().getSimpleName()
        + "[0x"
        + Long.toHexString(address)
        + (isClosed() ? ", closed]" : "]");
  }

  /** The driver would take the answer's memory for pointers, and write through them. */
  private static int allowed(int param) {
    if (param == CLProgram.BINARIES) {
      throw new IllegalArgumentException("for CL_PROGRAM_BINARIES, call CLProgram.binaries");
    }
    return param;
  }

  final boolean infoBoolean(int param) {
    return infoInt(param) != 0;
  }

  final long[] infoWords(int param) {
    return Info.words(infoBytes(param));
  }

  /** A list that the driver gives as one text. */
  final List<String> infoNames(int param, String separator) {
    return Arrays.stream(infoString(param).split(separator))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  final long number(int kind, long detail, int param, int bytes) {
    acquire();
    try {
      return Info.number(kind, address, detail, param, bytes);
    } finally {
      release();
    }
  }

  final byte[] bytes(int kind, long detail, int param) {
    acquire();
    try {
      return Info.bytes(kind, address, detail, param);
    } finally {
      release();
    }
  }

  /** Registers a user's callback without arguments, as {@link #register} does. */
  final void notifyBy(Runnable callback, LongToIntFunction set) {
    Objects.requireNonNull(callback, "the callback is null");
    try (Call call = new Call(this)) {
      Errors.check(register(callback, set), "registering the callback");
    }
  }

  /** {@code set} hands the callback's token to the driver. Returns its status. */
  static int register(Runnable callback, LongToIntFunction set) {
    long token = Callbacks.register(Callbacks.Mode.ONCE, (a, b, c) -> callback.run());
    int status = set.applyAsInt(token);
    if (status != 0) {
      Callbacks.cancel(token);
    }
    return status;
  }

  final void checkOpen() {
    if (uses != null) {
      uses.checkOpen();
    }
  }

  /** Starts a use. */
  final void acquire() {
    if (uses != null) {
      uses.acquire();
    }
  }

  /**
   * Starts another use for a caller who holds one, which cannot fail. The result ends it, and does
   * not keep this object reachable.
   */
  final Runnable keep() {
    Handle kept = Objects.requireNonNull(uses);
    kept.acquireAgain();
    return kept::release;
  }

  /** Ends a use. It may free the object, so no kernel's lock may be held. */
  final void release() {
    try {
      if (uses != null) {
        uses.release();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
