package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  private static final int EVENT_QUEUE = 0x11D0;

  final CLCommandQueue owner;
  final Gates gates;
  final long queue;
  final long eventOut;
  int waitCount;
  long waits;

  /** The raw events of the steps so far, each held once. */
  private final List<RawEvent> steps = new ArrayList<>(2);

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
      int status = event.done.status();
      if (status < 0) {
        throw new CLException(
            "an event to wait for has failed, with status " + status, Errors.FAILED_EVENT);
      }
    }
    long[] handles = new long[events.size()];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = relayed(events.get(i).done).address;
    }
    waitCount = handles.length;
    waits = scratch.words(handles);
  }

  /** What to wait for, so as to be cancelled with {@code event}: itself, or a user event. */
  RawEvent relayed(RawEvent event) {
    if (!gates.mayLoseFailure()
        || event.status() == CLEvent.COMPLETE
        || Info.word(Shortcuts.EVENT, event.address, EVENT_QUEUE) != queue) {
      return event;
    }
    Gates.Gate gate = gates.create(owner.context.address, this);
    RawEvent relay = adopt(gate.event.hold(), null);
    whenDone(event, gate::set);
    return relay;
  }

  /** The raw handle of an object of the queue's context. {@code role} names it in errors. */
  long use(CLResource resource, String role) {
    CLResource.checkBelongs(resource, owner.context, role);
    return use(resource);
  }

  /** Makes the next step wait for these raw events, instead of the caller's. */
  void waitOnly(RawEvent... events) {
    waitCount = events.length;
    waits = scratch.words(Arrays.stream(events).mapToLong(event -> event.address).toArray());
  }

  /** Checks one enqueue, and returns its raw event, which is held until this closes. */
  RawEvent step(int status, String action) {
    Errors.check(status, action);
    return adopt(scratch.getLong(eventOut));
  }

  /** Takes over the reference to a step's event. */
  RawEvent adopt(long event) {
    return adopt(gates.adopt(event), null);
  }

  private RawEvent adopt(RawEvent event, @Nullable QueueState silent) {
    steps.add(event);
    gates.hold(event, silent);
    return event;
  }

  /** A step that does nothing, and waits for no more than any other command would. */
  RawEvent pause() {
    return step(enqueuePause(), "a marker");
  }

  /** Intel's CPU runtime uses a freed marker or barrier if several of its events fail. */
  private boolean endangersMarker() {
    return waitCount > 0 && owner.context.isIntelCpu;
  }

  /** Ends a command that all later ones wait for. */
  CLEvent barrier() {
    if (!endangersMarker()) {
      return event(
          OpenCL.clEnqueueBarrierWithWaitList(queue, waitCount, waits, eventOut), "the barrier");
    }
    RawEvent pause = pause();
    Errors.check(OpenCL.clEnqueueBarrierWithWaitList(queue, 0, 0, 0), "the barrier");
    return event(pause, pause, pause);
  }

  int enqueuePause() {
    // Out of order, a marker may wait for every earlier command, and so for a user event that is
    // set later.
    if (!owner.isOutOfOrder() && !endangersMarker()) {
      return OpenCL.clEnqueueMarkerWithWaitList(queue, waitCount, waits, eventOut);
    }
    return OpenCL.clEnqueueFillBuffer(
        queue, owner.state.spareByte(), scratch.word(0), 1, 0, 1, waitCount, waits, eventOut);
  }

  /**
   * Has Cleat's own thread run {@code task} once {@code trigger} has completed, and enqueues the
   * step {@code next} behind that. If this throws, the task never runs. {@code last} runs in any
   * case, after the trigger and the task.
   */
  RawEvent thenOnHost(RawEvent trigger, Runnable task, Runnable last, Supplier<RawEvent> next) {
    Runnable giveUp = () -> whenDone(trigger, status -> last.run());
    // The driver's queue keeps its context alive, even if ours has been closed.
    Gates.Gate gate = Errors.undoing(giveUp, () -> gates.create(owner.context.address, this));
    waitOnly(trigger, adopt(gate.event.hold(), null));
    RawEvent step =
        Errors.undoing(
            () -> {
              gate.set(CLEvent.COMPLETE);
              giveUp.run();
            },
            next);
    whenDone(trigger, status -> gate.runAndOpen(status, task, last, step));
    return step;
  }

  /**
   * Ends a command whose work is a blocking {@code task} on private queues. This queue pauses for
   * it, and stays open with its context and {@code memory} until it has run.
   */
  CLEvent detour(List<? extends CLResource> memory, Runnable task) {
    use(owner.context);
    RawEvent trigger = pause();
    List<Runnable> releases =
        Stream.concat(memory.stream(), Stream.of(owner, owner.context))
            .map(CLObject::keep)
            .toList();
    RawEvent done = thenOnHost(trigger, task, () -> releases.forEach(Runnable::run), this::pause);
    return event(done, trigger, done);
  }

  /** Runs {@code action}, which must be Cleat's own code, with the status that a step ends in. */
  void whenDone(RawEvent step, IntConsumer action) {
    flush();
    gates.watch(step, CLEvent.COMPLETE, action);
  }

  void flush() {
    owner.state.backlog.flush();
  }

  /** Ends a command that gives the caller no event; {@code finish} will tell if it is cancelled. */
  void forget(int status, String action) {
    Errors.check(status, action);
    adopt(gates.adopt(scratch.getLong(eventOut)), owner.state);
  }

  /** Ends a command of one step. */
  CLEvent event(int status, String action) {
    RawEvent event = step(status, action);
    return event(event, event, event);
  }

  /** Ends a command that has nothing to do. */
  CLEvent emptyEvent() {
    return event(enqueuePause(), "a marker");
  }

  /** Ends a command whose work is the steps from {@code first} to {@code last}. */
  CLEvent event(RawEvent done, RawEvent first, RawEvent last) {
    flush();
    return CLEvent.ofSteps(owner.context, done, first, last);
  }

  @Override
  public void close() {
    steps.forEach(RawEvent::release);
    gates.leave();
    super.close();
  }
}
