package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.UserCode;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The progress of a command. Closing an event does not affect the command, or its callbacks.
 *
 * <p>Callbacks and futures run on a daemon thread of Cleat's, never on a driver's, so they may call
 * OpenCL and may block. What they throw goes to that thread's uncaught-exception handler.
 */
public sealed class CLEvent extends CLResource implements CLWaitable permits CLUserEvent {
  /** How far a command has come, in order. */
  public enum Status {
    /** In its queue. */
    QUEUED,
    /** Handed to the device; also a user event that is not set. */
    SUBMITTED,
    /** Being executed. */
    RUNNING,
    /** Done. */
    COMPLETE,
    /** Failed, or cancelled because an event that it waited for failed. */
    FAILED
  }

  static final int COMPLETE = 0;
  static final int CONTEXT = 0x11D4;
  private static final int QUEUED = 3;
  private static final int USER_COMMAND = 0x1204;
  private static final int COMMAND_TYPE = 0x11D1;
  private static final int EXECUTION_STATUS = 0x11D3;
  private static final Status[] STATUSES = Status.values();

  // A transfer of heap memory is several steps. It starts with `first`, ends with `last`, and is
  // done once the array has the data. For any other command, all three are the same.
  final RawEvent done;
  private final RawEvent first;
  private final RawEvent last;

  CLEvent(CLContext context, RawEvent done, RawEvent first, RawEvent last, Lifetime lifetime) {
    super(context, done.address, Shortcuts.EVENT, lifetime);
    this.done = done;
    this.first = first;
    this.last = last;
  }

  /** A new holder of the raw events. */
  static CLEvent ofSteps(CLContext context, RawEvent done, RawEvent first, RawEvent last) {
    Lifetime lifetime =
        Lifetime.in(
            context,
            done.address,
            "the event",
            unused -> {
              done.release();
              first.release();
              last.release();
            });
    return new CLEvent(context, done.hold(), first.hold(), last.hold(), lifetime);
  }

  /** Takes over the caller's hold. */
  static CLEvent of(CLContext context, RawEvent event) {
    try {
      return ofSteps(context, event, event, event);
    } finally {
      event.release();
    }
  }

  /** Another reference to the same event. The caller holds a use. */
  CLEvent share() {
    return ofSteps(context, done, first, last);
  }

  /** Whether a raw event has left its queue, and has not failed. */
  static boolean isSubmitted(RawEvent event) {
    int status = event.status();
    return status >= COMPLETE && status < QUEUED;
  }

  /** Whether a raw event is of a command that is submitted or running. */
  static boolean isOnDevice(RawEvent event) {
    int status = event.status();
    return status > COMPLETE
        && status < QUEUED
        && Shortcuts.number(Shortcuts.EVENT, event.address, 0, COMMAND_TYPE, Integer.BYTES)
            != USER_COMMAND;
  }

  /** Blocks until a raw event has completed, and throws if it fails. */
  static void await(RawEvent event) {
    int result;
    try (Scratch scratch = Scratch.open()) {
      result = OpenCL.clWaitForEvents(1, scratch.word(event.address));
    }
    int status = event.status();
    if (status < 0) {
      throw failure(event, status);
    }
    Errors.check(result, "waiting for an event");
  }

  private static CLException failure(RawEvent event, int status) {
    RuntimeException cause = event.cause;
    if (cause != null) {
      CLException failure =
          new CLException(
              "the event has failed: " + cause.getMessage(),
              cause instanceof CLException own ? own.status() : status);
      failure.initCause(cause);
      return failure;
    }
    return new CLException(
        "the event has failed with status "
            + status
            + ": its command failed, or waited for a user event that did",
        status);
  }

  /** The status now. */
  public final Status status() {
    return named(statusCode());
  }

  /** OpenCL's execution status: 3 when queued, down to 0 when complete; negative for a failure. */
  public final int statusCode() {
    acquire();
    try {
      return done.corrected(
          (int) Info.number(Shortcuts.EVENT, address, 0, EXECUTION_STATUS, Integer.BYTES));
    } finally {
      release();
    }
  }

  /** Whether the status is {@link Status#COMPLETE}. */
  public final boolean isComplete() {
    return statusCode() == COMPLETE;
  }

  private static Status named(int code) {
    return code < 0 ? Status.FAILED : STATUSES[QUEUED - Math.min(code, QUEUED)];
  }

  /**
   * OpenCL's {@code CL_COMMAND_*} code. Where Cleat stands in for the driver, it is a marker's or a
   * fill's.
   */
  public final int commandType() {
    try (Call call = new Call(this)) {
      return (int) Info.number(Shortcuts.EVENT, last.address, 0, COMMAND_TYPE, Integer.BYTES);
    }
  }

  @Override
  public final void waitFor() {
    acquire();
    try {
      await(done);
    } finally {
      release();
    }
  }

  /** When the command was enqueued, by the device's clock. These times need a profiling queue. */
  public final long queuedNanos() {
    return time(first, 0x1280);
  }

  /** When the command was handed to the device. */
  public final long submittedNanos() {
    return time(first, 0x1281);
  }

  /** When the command started. */
  public final long startNanos() {
    return time(first, 0x1282);
  }

  /** When the command ended. */
  public final long endNanos() {
    return time(last, 0x1283);
  }

  /** When the command and the kernels that it enqueued had all ended. Needs OpenCL 2.0. */
  public final long completeNanos() {
    context.require(Version.V2_0, "CLEvent.completeNanos");
    return time(last, 0x1284);
  }

  /** From the start to the end. */
  public final long durationNanos() {
    return endNanos() - startNanos();
  }

  private long time(RawEvent step, int param) {
    try (Call call = new Call(this)) {
      return Info.word(Shortcuts.PROFILING, step.address, param);
    }
  }

  /** Calls back once, with {@link Status#COMPLETE} or {@link Status#FAILED}. */
  public final void onComplete(Consumer<Status> callback) {
    on(Status.COMPLETE, callback);
  }

  /** Calls back once, with the status at that time, when it is {@code awaited} or a later one. */
  @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
  public final void on(Status awaited, Consumer<Status> callback) {
    Objects.requireNonNull(callback, "the callback is null");
    if (awaited == Status.FAILED) {
      throw new IllegalArgumentException(
          "a callback cannot await FAILED; await COMPLETE, which hears of both");
    }
    watch(QUEUED - awaited.ordinal(), status -> callback.accept(named(status)));
  }

  /** Completes when the command does, or with a {@link CLException} if it fails. */
  public final CompletableFuture<Void> toFuture() {
    RawEvent event = done;
    CompletableFuture<Void> future = new CompletableFuture<>();
    watch(
        COMPLETE,
        status -> {
          if (status < 0) {
            future.completeExceptionally(failure(event, status));
          } else {
            future.complete(null);
          }
        });
    return future;
  }

  private void watch(int awaited, IntConsumer userCode) {
    try (Call call = new Call(this)) {
      context.gates.watch(done, awaited, status -> UserCode.execute(() -> userCode.accept(status)));
    }
  }
}
