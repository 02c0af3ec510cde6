package cleat.cl;

import cleat.internal.opencl.OpenCL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * The scope in which a command is enqueued. No user event of the context can fail while it is open,
 * so nothing in it may wait for the device.
 *
 * <pre>
 * try (Command c = new Command(queue, after)) {
 *   return c.event(OpenCL.clEnqueueMarkerWithWaitList(c.queue, c.waitCount, c.waits, c.eventOut), "a marker");
 * }
 * </pre>
 */
final class Command extends Call {
  static final CLWaitable[] NO_WAITS = {};

  final CLCommandQueue owner;
  final Gates gates;
  final long queue;
  final long eventOut;
  int waitCount;
  long waits;

  /** The raw events of the steps so far, each with one reference. */
  private long[] steps = {};

  Command(CLCommandQueue owner, CLWaitable[] after) {
    super(Objects.requireNonNull(owner, "the queue is null"));
    this.owner = owner;
    gates = owner.context.gates;
    queue = owner.address;
    gates.enter();
    try {
      if (owner.isOnDevice()) {
        throw new IllegalArgumentException("only kernels can enqueue on a device queue");
      }
      eventOut = scratch.word(0);
      if (Objects.requireNonNull(after, "the events are null").length > 0) {
        waitFor(after);
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private void waitFor(CLWaitable[] after) {
    List<CLEvent> events = new ArrayList<>();
    for (CLWaitable waitable : after) {
      if (Objects.requireNonNull(waitable, "an event to wait for is null")
          instanceof CLEventList list) {
        events.addAll(list.snapshot());
      } else {
        events.add((CLEvent) waitable);
      }
    }
    for (CLEvent event : events) {
      use(event, "an event to wait for");
      // A driver may otherwise wait for ever.
      int status = CLEvent.statusOf(event.address);
      if (status < 0) {
        throw new CLException(
            "an event to wait for has failed, with status " + status, Errors.FAILED_EVENT);
      }
    }
    waitCount = events.size();
    waits = useAll(events);
  }

  /** The raw handle of an object of the queue's context. {@code role} names it in errors. */
  long use(CLResource resource, String role) {
    CLResource.checkBelongs(resource, owner.context, role);
    return use(resource);
  }

  /** Makes the next step wait for these raw events, instead of the caller's. */
  void waitOnly(long... events) {
    waitCount = events.length;
    waits = scratch.words(events);
  }

  /** Checks one enqueue, and returns its raw event, which is valid until this closes. */
  long step(int status, String action) {
    Errors.check(status, action);
    return adopt(scratch.getLong(eventOut));
  }

  /** Takes over the reference to a step's event. */
  long adopt(long event) {
    steps = Arrays.copyOf(steps, steps.length + 1);
    steps[steps.length - 1] = event;
    gates.hold(event, null);
    return event;
  }

  /** A step that does nothing, and waits for no more than any other command would. */
  long pause() {
    return step(enqueuePause(), "a marker");
  }

  int enqueuePause() {
    if (!owner.isOutOfOrder()) {
      return OpenCL.clEnqueueMarkerWithWaitList(queue, waitCount, waits, eventOut);
    }
    // Here a marker may wait for every earlier command, and so for a user event that is set later.
    return OpenCL.clEnqueueFillBuffer(
        queue, owner.state.spareByte(), scratch.word(0), 1, 0, 1, waitCount, waits, eventOut);
  }

  /**
   * Runs {@code task} on Cleat's own thread once {@code trigger} has completed, and makes the next
   * step wait for that. Then runs {@code last}, even if the task failed or was left out.
   */
  void thenOnHost(long trigger, Runnable task, Runnable last) {
    Gates.Gate gate;
    try {
      // The driver's queue keeps its context alive, even if ours has been closed.
      gate = gates.create(owner.context.address, this);
    } catch (RuntimeException e) {
      whenDone(trigger, status -> last.run());
      throw e;
    }
    OpenCL.clRetainEvent(gate.event);
    adopt(gate.event);
    waitOnly(trigger, gate.event);
    whenDone(trigger, status -> gate.runAndOpen(status, task, last));
  }

  /**
   * Ends a command whose work is a blocking {@code task} on private queues. This queue pauses for
   * it, and stays open with its context and {@code memory} until it has run.
   */
  CLEvent detour(List<? extends CLResource> memory, Runnable task) {
    long trigger = pause();
    List<CLObject> needed = new ArrayList<>(memory);
    needed.add(owner);
    needed.add(owner.context);
    use(owner.context);
    needed.forEach(CLObject::acquireAgain);
    thenOnHost(trigger, task, () -> needed.forEach(CLObject::release));
    long done = pause();
    return event(done, trigger, done);
  }

  /** Runs {@code action}, which must be Cleat's own code, with the status that a step ends in. */
  void whenDone(long step, IntConsumer action) {
    OpenCL.clFlush(queue);
    gates.watch(step, CLEvent.COMPLETE, action);
  }

  /** Ends a command that gives the caller no event; {@code finish} will tell if it is cancelled. */
  void forget(int status, String action) {
    Errors.check(status, action);
    long event = scratch.getLong(eventOut);
    gates.hold(event, owner.state);
    OpenCL.clReleaseEvent(event);
  }

  /** Ends a command of one step. */
  CLEvent event(int status, String action) {
    long event = step(status, action);
    return event(event, event, event);
  }

  /** Ends a command that has nothing to do. */
  CLEvent emptyEvent() {
    return event(enqueuePause(), "a marker");
  }

  /** Ends a command whose work is the steps from {@code first} to {@code last}. */
  CLEvent event(long done, long first, long last) {
    // Other queues, and callers who only poll, rely on the command being under way.
    OpenCL.clFlush(queue);
    return CLEvent.ofSteps(owner.context, done, first, last);
  }

  @Override
  public void close() {
    for (long step : steps) {
      OpenCL.clReleaseEvent(step);
    }
    gates.leave();
    super.close();
  }
}
