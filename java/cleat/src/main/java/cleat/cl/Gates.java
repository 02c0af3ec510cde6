package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Watcher;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The user events of one context, the caller's and Cleat's own, and the commands behind them.
 *
 * <p>Drivers are at their weakest when a user event fails. PoCL goes on using the events of the
 * commands that it cancels, after it has freed them, and hangs on one that is enqueued meanwhile.
 * So while any user event is unset, a reference to every command's event is held here, and a
 * failure excludes all enqueueing. Intel's CPU runtime calls a cancelled command complete, and
 * passes a failure on only to other queues.
 */
final class Gates implements AutoCloseable {
  private static final int MIN_SWEEP = 64;
  private static final long CALM_STEP_NANOS = 100_000;
  private static final long MAX_CALM_NANOS = 200_000_000;

  /** A driver may cancel a chain of commands by recursion. */
  private static final int STACK_BYTES_PER_COMMAND = 1024;

  private static final int COMMANDS_FOR_ANY_STACK = 128;

  /**
   * {@code silent} is the queue of a command whose caller has no event to learn of a failure by.
   */
  private record Held(RawEvent event, @Nullable QueueState silent) {}

  private final ReentrantReadWriteLock failing = new ReentrantReadWriteLock();
  private final AtomicInteger unset = new AtomicInteger();
  private final List<Held> held = new ArrayList<>();
  private final KernelLocks kernelLocks;

  /** PoCL may touch a failed event at any later time. */
  private final boolean isFragile;

  private final boolean hidesFailures;
  private final BooleanSupplier mayHideFailure;
  private final Watcher.Way way;
  private volatile boolean everFailed;
  private boolean isClosed;
  private int sweepAt = MIN_SWEEP;

  Gates(KernelLocks kernelLocks, CLPlatform platform) {
    this.kernelLocks = kernelLocks;
    isFragile = platform.isPocl();
    hidesFailures = platform.isIntelCpu();
    mayHideFailure = () -> hidesFailures && everFailed;
    way = platform.isNvidia() ? Watcher.Way.POLLING : Watcher.Way.CALLBACK;
  }

  /** Takes over a reference to the event of a command of this context. */
  RawEvent adopt(long event) {
    return new RawEvent(event, mayHideFailure);
  }

  /** One user event, which this holds until it is set. */
  final class Gate {
    final RawEvent event;
    private final AtomicBoolean isSet = new AtomicBoolean();

    private Gate(RawEvent event) {
      this.event = event;
    }

    /**
     * Returns the driver's status, which is {@link Errors#INVALID_OPERATION} if it was set before.
     * A failure may not come from within a {@link Command}.
     */
    int set(int status) {
      if (isSet.getAndSet(true)) {
        return Errors.INVALID_OPERATION;
      }
      try {
        return status < 0 ? fail(event, status) : complete(event);
      } finally {
        event.release();
        subtract();
      }
    }

    /** {@code behind} is the step that waits for this. */
    void runAndOpen(int triggerStatus, Runnable task, Runnable last, RawEvent behind) {
      int status = Errors.OUT_OF_RESOURCES;
      try {
        if (triggerStatus == CLEvent.COMPLETE) {
          task.run();
        }
        status = triggerStatus;
      } catch (RuntimeException e) {
        behind.cause = e;
      } finally {
        last.run();
        set(status);
      }
    }
  }

  /** Whether a command that is enqueued now might wait for the host. */
  boolean anyUnset() {
    return unset.get() != 0;
  }

  /**
   * Whether the library's own commands, whose events are neither held nor relayed, should keep out
   * of the queues.
   */
  boolean endangerOthers() {
    return (isFragile || hidesFailures) && anyUnset();
  }

  /** Whether a command might run though one of its queue, which it waits for, is cancelled. */
  boolean mayLoseFailure() {
    return hidesFailures && anyUnset();
  }

  Gate create(long context, Call call) {
    long event =
        call.made(OpenCL.clCreateUserEvent(context, call.statusOut()), "creating a user event");
    add();
    return new Gate(new RawEvent(event));
  }

  /** Counts work of the host's that commands may wait for, until {@link #subtract}. */
  void add() {
    unset.incrementAndGet();
    // Launches that saw none, and so hold no event, end before anything can wait for this one.
    kernelLocks.passThrough();
  }

  void subtract() {
    if (unset.decrementAndGet() == 0) {
      sweep();
    }
  }

  void enter() {
    failing.readLock().lock();
  }

  void leave() {
    failing.readLock().unlock();
  }

  /** Runs {@code action} while no other thread can enqueue a command, or set a user event. */
  long alone(LongSupplier action) {
    failing.writeLock().lock();
    try {
      // This sends launches, too, through enter.
      add();
      return action.getAsLong();
    } finally {
      subtract();
      failing.writeLock().unlock();
    }
  }

  /** Within {@link #alone}: whether what is held back may stay so, and nothing is under way. */
  boolean onlyHostCanUnblock() {
    return (unset.get() > 1 || everFailed) && isCalm();
  }

  /** As {@link Watcher#watch}, in the way that this context's driver needs. */
  void watch(RawEvent event, int awaited, IntConsumer action) {
    Watcher.watch(event, awaited, way, action);
  }

  /**
   * Takes note of a command's event, between {@link #enter} and {@link #leave}, unless nothing can
   * cancel it any more.
   */
  void hold(RawEvent event, @Nullable QueueState silent) {
    if (!anyUnset()) {
      return;
    }
    synchronized (this) {
      held.add(new Held(event.hold(), silent));
      if (held.size() >= sweepAt || !anyUnset()) {
        sweep();
      }
    }
  }

  /** Brings {@link QueueState#tellFailure} up to date. */
  void noteFailures() {
    if (everFailed) {
      sweep();
    }
  }

  /** No {@code finish} can ask about a command any more. */
  @Override
  public synchronized void close() {
    isClosed = true;
    sweep();
  }

  /** Lets go of what has ended, or of everything if nothing can be cancelled any more. */
  private synchronized void sweep() {
    // Some drivers take their time to cancel.
    boolean safe = !anyUnset() && (isFragile || !everFailed || isClosed);
    held.removeIf(command -> letGo(command, safe));
    sweepAt = Math.max(MIN_SWEEP, 2 * held.size());
  }

  private boolean letGo(Held command, boolean safe) {
    int status = command.event.status();
    if (status > CLEvent.COMPLETE && !safe) {
      return false;
    }
    if (status < 0 && command.silent != null) {
      command.silent.noteFailure(command.event);
    }
    if (status >= 0 || !isFragile) {
      command.event.release();
    }
    return true;
  }

  /** Whether a queue's commands may have lost their order, as PoCL's do around a cancelled one. */
  boolean everFailed() {
    return everFailed;
  }

  private static int setStatus(RawEvent event, int status) {
    return Retries.of(() -> OpenCL.clSetUserEventStatus(event.address, status));
  }

  private int complete(RawEvent event) {
    enter();
    try {
      return setStatus(event, CLEvent.COMPLETE);
    } finally {
      leave();
    }
  }

  /** PoCL runs a command that it is cancelling, if the one before it ends at that moment. */
  private void awaitCalm() {
    long deadline = System.nanoTime() + MAX_CALM_NANOS;
    for (int calm = 0; calm < 2 && System.nanoTime() < deadline; calm = isCalm() ? calm + 1 : 0) {
      LockSupport.parkNanos(CALM_STEP_NANOS);
    }
  }

  private synchronized boolean isCalm() {
    return held.stream().noneMatch(command -> CLEvent.isOnDevice(command.event));
  }

  private int fail(RawEvent event, int status) {
    failing.writeLock().lock();
    try {
      everFailed = true;
      if (isFragile) {
        awaitCalm();
      }
      int commands;
      synchronized (this) {
        commands = held.size();
      }
      if (commands <= COMMANDS_FOR_ANY_STACK) {
        return setStatus(event, status);
      }
      long stackBytes = (1 << 20) + (long) commands * STACK_BYTES_PER_COMMAND;
      return CompletableFuture.supplyAsync(
              () -> setStatus(event, status),
              task -> new Thread(null, task, "cleat-cancel", stackBytes).start())
          .join();
    } finally {
      failing.writeLock().unlock();
    }
  }
}
