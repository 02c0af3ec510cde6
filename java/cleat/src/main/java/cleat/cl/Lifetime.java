package cleat.cl;

import cleat.internal.Handle;
import cleat.internal.opencl.UserCode;
import java.lang.ref.Cleaner;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of an object that closes it: at the user's call, with its context, or once the object is
 * unreachable. So nothing that it holds may lead to that object, or to its context.
 */
final class Lifetime implements AutoCloseable {
  final Handle handle;
  private final @Nullable Children siblings;
  private @Nullable KernelLocks kernelLocks;
  private final @Nullable Throwable origin;
  private @Nullable Runnable onClose;
  private boolean hasOnClose;
  private volatile Cleaner.@Nullable Cleanable cleanable;

  private Lifetime(long address, String what, LongConsumer free, @Nullable Children siblings) {
    this.handle = new Handle(address, what, free);
    this.siblings = siblings;
    origin =
        CLSettings.leakListener == null
            ? null
            : new Throwable(what + " that was made here was never closed");
  }

  /** Of an object that a context closes. {@code what} names it in errors: "the buffer". */
  static Lifetime in(CLContext context, long address, String what, LongConsumer free) {
    return new Lifetime(address, what, free, context.children);
  }

  /** As {@link #in}, for what a kernel may have as an argument. */
  static Lifetime ofArgument(CLContext context, long address, String what, LongConsumer free) {
    Lifetime lifetime = in(context, address, what, free);
    lifetime.kernelLocks = context.kernelLocks;
    return lifetime;
  }

  /** Of an object that no context closes. */
  static Lifetime alone(long address, String what, LongConsumer free) {
    return new Lifetime(address, what, free, null);
  }

  /** Adds an action that runs once, when closing starts, whatever uses are still held. */
  synchronized Lifetime onClose(Runnable action) {
    onClose = action;
    hasOnClose = true;
    return this;
  }

  /** Stays true after the action has run, so that it can be sorted by. */
  synchronized boolean hasOnClose() {
    return hasOnClose;
  }

  private synchronized @Nullable Runnable takeOnClose() {
    Runnable action = onClose;
    onClose = null;
    return action;
  }

  void start(Object owner) {
    cleanable = Handle.whenUnreachable(owner, this::closeLeaked);
    if (siblings != null && !siblings.add(this)) {
      close();
      throw new IllegalStateException("the context is closed");
    }
  }

  private void closeLeaked() {
    if (handle.isOpen()) {
      Consumer<Throwable> listener = CLSettings.leakListener;
      Throwable madeAt = origin;
      if (listener != null && madeAt != null) {
        UserCode.execute(() -> listener.accept(madeAt));
      }
      close();
    }
  }

  @Override
  public void close() {
    try {
      Runnable action = takeOnClose();
      if (action != null) {
        action.run();
      }
    } finally {
      handle.close();
      if (kernelLocks != null) {
        kernelLocks.noteClosing();
      }
      if (siblings != null) {
        siblings.remove(this);
      }
      Cleaner.Cleanable registered = cleanable;
      if (registered != null) {
        registered.clean();
      }
    }
  }
}
