package cleat.cl;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * An event that the program sets, to hold commands back. If its last reference is closed before it
 * is set, it fails, so that nothing waits for ever.
 */
public final class CLUserEvent extends CLEvent {
  private final Gates.Gate gate;
  private final AtomicInteger references;

  private CLUserEvent(CLContext context, Gates.Gate gate, AtomicInteger references) {
    super(context, gate.event, gate.event, gate.event, retain(context, gate, references));
    this.gate = gate;
    this.references = references;
  }

  static CLUserEvent create(CLContext context) {
    try (Call call = new Call(context)) {
      return new CLUserEvent(
          context, context.gates.create(context.address, call), new AtomicInteger());
    }
  }

  private static Lifetime retain(CLContext context, Gates.Gate gate, AtomicInteger references) {
    gate.event.hold();
    references.incrementAndGet();
    return Lifetime.in(
            context, gate.event.address, "the user event", unused -> gate.event.release())
        .onClose(
            () -> {
              // Not when it is freed: a thread that waits for it holds a use.
              if (references.decrementAndGet() == 0) {
                gate.set(Errors.FAILED_EVENT);
              }
            });
  }

  @Override
  CLUserEvent share() {
    return new CLUserEvent(context, gate, references);
  }

  /**
   * Lets the commands that wait for it go ahead.
   *
   * @throws IllegalStateException if it has been set before
   */
  public void complete() {
    set(COMPLETE);
  }

  /** Cancels the commands that wait for it; their events fail too. */
  public void fail() {
    fail(Errors.FAILED_EVENT);
  }

  /** As {@link #fail()}, with a negative status of the caller's choice. */
  public void fail(int status) {
    if (status >= 0) {
      throw new IllegalArgumentException("a failure's status must be negative, not " + status);
    }
    set(status);
  }

  private void set(int status) {
    try (Call call = new Call(this)) {
      int result = gate.set(status);
      if (result == Errors.INVALID_OPERATION) {
        throw new IllegalStateException("the user event has been set already");
      }
      Errors.check(result, "setting a user event");
    }
  }
}
