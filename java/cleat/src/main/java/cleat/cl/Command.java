package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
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
    RawEvent[] raw = new RawEvent[events.size()];
    for (int i = 0; i < raw.length; i++) {
      CLEvent event = events.get(i);
      raw[i] = event.done;
      use(event, "an event to wait for");
      // A driver may otherwise wait for ever.
      int status = event.done.status();
      if (status < 0) {
        throw new CLException(
            "an event to wait for has failed, with status " + status, Errors.FAILED_EVENT);
      }
    }
    waitAfter(raw);
  }

  /** As {@link #waitOnly}, and the next step is cancelled if one of them fails. */
  private void waitAfter(RawEvent... events) {
    if (gates.mayLoseFailure() && events.length > 0) {
      waitOnly(relay(events));
    } else {
      waitOnly(events);
    }
  }

  /**
   * One user event that ends as these do. Intel's CPU runtime passes no failure on within a queue,
   * and frees a command's event once for each of its events that fails.
   */
  private RawEvent relay(RawEvent[] events) {
    Gates.Gate gate = gates.create(owner.context.address, this);
    AtomicInteger pending = new AtomicInteger(events.length);
    RawEvent relay = adopt(gate.event.hold(), null);
    for (RawEvent event : events) {
      whenDone(
          event,
          status -> {
            if (status < 0 || pending.decrementAndGet() == 0) {
              gate.set(status);
            }
          });
    }
    return relay;
  }

  /** The raw handle of an object of the queue's context. {@code role} names it in errors. */
  long use(CLResource resource, String role) {
    CLResource.checkBelongs(resource, owner.context, role);
    return use(resource);
  }

  /** Makes the next step wait for these raw events, instead of the caller's. */
  void waitOnly(RawEvent... events) {
    long[] handles = new long[events.length];
    Arrays.setAll(handles, i -> events[i].address);
    waitCount = handles.length;
    waits = scratch.words(handles);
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

  int enqueuePause() {
    if (!owner.isOutOfOrder()) {
      return OpenCL.clEnqueueMarkerWithWaitList(queue, waitCount, waits, eventOut);
    }
    // Here a marker may wait for every earlier command, and so for a user event that is set later.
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
    RawEvent opened = adopt(gate.event.hold(), null);
    // See relay: the two would fail together.
    waitOnly(owner.context.isIntelCpu ? new RawEvent[] {opened} : new RawEvent[] {trigger, opened});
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
