package cleat.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A native object with a count of the calls that are using it. It is freed exactly once: by {@link
 * #close}, or by the last call that was running at that time.
 */
public final class Handle {
  private static final int CLOSED = 1;
  private static final int ONE_USE = 2;
  private static final Cleaner CLEANER = Cleaner.create();
  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Handle.class, "state", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private final long address;
  private final String what;
  private final LongConsumer free;
  private volatile int state;
  private volatile Cleaner.@Nullable Cleanable cleanable;

  /** {@code what} names the object in errors: "the engine". */
  public Handle(long address, String what, LongConsumer free) {
    this.address = address;
    this.what = what;
    this.free = free;
  }

  /** Has this handle close once {@code owner} is unreachable, if not before, and returns it. */
  public Handle closeWith(Object owner) {
    cleanable = whenUnreachable(owner, this::close);
    return this;
  }

  /** Runs {@code action} once {@code owner} is unreachable, or when the result is cleaned. */
  public static Cleaner.Cleanable whenUnreachable(Object owner, Runnable action) {
    return CLEANER.register(owner, action);
  }

  public boolean isOpen() {
    return (state & CLOSED) == 0;
  }

  /** Throws {@link IllegalStateException} after {@link #close}. */
  public void checkOpen() {
    if ((state & CLOSED) != 0) {
      throw closed();
    }
  }

  /** The address, which stays valid until the matching {@link #release}. */
  public long acquire() {
    int seen;
    do {
      seen = state;
      if ((seen & CLOSED) != 0) {
        throw closed();
      }
    } while (!STATE.weakCompareAndSet(this, seen, seen + ONE_USE));
    return address;
  }

  /** Starts another use for a caller who holds one, even after {@link #close}. */
  public void acquireAgain() {
    STATE.getAndAdd(this, ONE_USE);
  }

  /** Ends one use. */
  public void release() {
    if ((int) STATE.getAndAdd(this, -ONE_USE) == ONE_USE + CLOSED) {
      free.accept(address);
    }
  }

  /** Refuses new uses, and does not wait for running ones. Closing twice is harmless. */
  public void close() {
    if ((int) STATE.getAndBitwiseOr(this, CLOSED) == 0) {
      free.accept(address);
    }
    Cleaner.Cleanable registered = cleanable;
    if (registered != null) {
      registered.clean();
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException(what + " is closed");
  }
}
