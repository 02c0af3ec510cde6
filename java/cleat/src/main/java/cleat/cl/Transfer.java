package cleat.cl;

import cleat.internal.Handle;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Watcher;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * A checked copy between the host and a device, ready to run or to enqueue.
 *
 * <p>Memory that has no address is staged, and the host's part of that is a step of the queue
 * itself: a user event, which {@link Watcher} sets when it has done the copying. So the driver
 * keeps all order, across queues too, and nothing is pinned meanwhile.
 */
final class Transfer {
  /** Enqueues the driver's part, without blocking. Returns its status. */
  interface Step {
    int enqueue(Command c, long host);
  }

  /** From these sizes up, a pipeline through pinned memory beats one copy and one command. */
  private static final long MIN_PIPED_BYTES = 1 << 20;

  private static final long MIN_PIPED_PENDING_BYTES = 4 << 20;

  private final CLResource memory;
  private final long offset;
  private final HostData host;
  private final boolean toDevice;
  private final Step step;

  /** {@code offset} is where a plain range of a buffer starts, and otherwise negative. */
  Transfer(CLResource memory, long offset, HostData host, boolean toDevice, Step step) {
    if (!toDevice) {
      host.checkWritable();
    }
    this.memory = memory;
    this.offset = offset;
    this.host = host;
    this.toDevice = toDevice;
    this.step = step;
  }

  static long sizeOf(HostData host) {
    return Objects.requireNonNull(host, "the host's data is null").bytes;
  }

  /** For a transfer whose size the device's side gives. */
  static void checkSize(HostData host, long bytes, Object what) {
    if (sizeOf(host) != bytes) {
      String message = what + " takes " + bytes + " bytes, and the host's data has " + host.bytes;
      throw host.bytes < bytes
          ? new IndexOutOfBoundsException(message)
          : new IllegalArgumentException(message);
    }
  }

  private String action() {
    return toDevice ? "the write" : "the read";
  }

  /** Returns when the copy has ended. */
  void run(CLCommandQueue queue) {
    try (Call call = new Call(Objects.requireNonNull(queue, "the queue is null"))) {
      CLResource.checkBelongs(memory, queue.context, "the device's memory");
      call.use(memory);
      if (host.bytes == 0) {
        return;
      }
      if (offset >= 0 && host.bytes >= MIN_PIPED_BYTES && host instanceof ArrayData array) {
        call.use(queue.context);
        catchUp(queue);
        pipe(queue, array);
        return;
      }
      long address = host.acquire();
      try {
        if (address != 0) {
          runInPlace(queue, address);
        } else {
          runStaged(queue, call.scratch.allocate(host.bytes));
        }
      } finally {
        host.release();
      }
    }
  }

  private void runInPlace(CLCommandQueue queue, long address) {
    if (toDevice && queue.context.pendingReads.mayChange(address, host.bytes)) {
      catchUp(queue);
    }
    await(queue, c -> c.step(step.enqueue(c, address), action()));
  }

  private void runStaged(CLCommandQueue queue, long staging) {
    if (toDevice) {
      if (!mayCopyNow(queue)) {
        catchUp(queue);
      }
      host.copyAll(staging, true);
    }
    await(queue, c -> c.step(step.enqueue(c, staging), action()));
    if (!toDevice) {
      host.copyAll(staging, false);
    }
  }

  /** True if nothing that is in a queue can still change the host's data. */
  private boolean mayCopyNow(CLCommandQueue queue) {
    return host.isHeap() && !queue.context.gates.anyUnset();
  }

  /** Waits for whatever a new command would wait for. */
  static void catchUp(CLCommandQueue queue) {
    await(queue, Command::pause);
  }

  /** A driver's own blocking calls may wait for more, and may not tell of a cancelled command. */
  private static void await(CLCommandQueue queue, Function<Command, RawEvent> enqueue) {
    RawEvent event;
    try (Command c = new Command(queue, Command.NO_WAITS)) {
      event = enqueue.apply(c).hold();
    }
    try {
      CLEvent.await(event);
    } catch (CLException e) {
      // A wait can fail for want of memory, while its command goes on to use the host's.
      if (event.status() > CLEvent.COMPLETE) {
        Retries.of(() -> OpenCL.clFinish(queue.address));
      }
      throw e;
    } finally {
      event.release();
    }
  }

  private void pipe(CLCommandQueue queue, ArrayData array) {
    long engine = queue.engine();
    long side = queue.state.sideQueue();
    ((CLBuffer) memory).aside(() -> array.pipe(engine, side, memory.address, offset, toDevice));
  }

  CLEvent enqueue(CLCommandQueue queue, CLWaitable[] after) {
    try (Command c = new Command(queue, after)) {
      c.use(memory, "the device's memory");
      if (host.bytes == 0) {
        return c.emptyEvent();
      }
      if (offset >= 0 && host.bytes >= MIN_PIPED_PENDING_BYTES && host instanceof ArrayData array) {
        return c.detour(List.of(memory), () -> pipe(queue, array));
      }
      long address = host.acquire();
      // The commands and copies that still need the memory are the uses of this handle.
      Handle held =
          address != 0
              ? new Handle(address, "the host's data", unused -> host.release())
              : new Handle(Memory.allocate(host.bytes), "the staging memory", Memory::free);
      try {
        if (address == 0 && !toDevice) {
          return enqueueStagedRead(c, held);
        }
        RawEvent event = address != 0 ? enqueueInPlace(c, held) : enqueueStagedWrite(c, held);
        return c.event(event, event, event);
      } finally {
        held.close();
      }
    }
  }

  /** Enqueues a step that has a use of the memory until it ends. */
  private static RawEvent enqueueOn(Command c, Step step, Handle held, String action) {
    RawEvent event = c.step(step.enqueue(c, addressOf(held)), action);
    held.acquire();
    c.whenDone(event, status -> held.release());
    return event;
  }

  /**
   * As {@link #enqueueOn}, and the driver submits it only once the host has seen {@code first} end.
   */
  private static RawEvent enqueueAfter(
      Command c, RawEvent first, Step step, Handle held, String action) {
    return c.thenOnHost(first, () -> {}, () -> {}, () -> enqueueOn(c, step, held, action));
  }

  private RawEvent enqueueInPlace(Command c, Handle held) {
    PendingReads reads = c.owner.context.pendingReads;
    long address = addressOf(held);
    if (toDevice && reads.mayChange(address, host.bytes)) {
      return enqueueAfter(c, c.pause(), step, held, action());
    }
    RawEvent event = enqueueOn(c, step, held, action());
    if (!toDevice) {
      reads.note(c, event, address, host.bytes);
    }
    return event;
  }

  private RawEvent enqueueStagedWrite(Command c, Handle staging) {
    if (c.waitCount == 0 && mayCopyNow(c.owner)) {
      host.copyAll(addressOf(staging), true);
      return enqueueOn(c, step, staging, action());
    }
    RawEvent trigger = c.pause();
    long address = staging.acquire();
    return c.thenOnHost(
        trigger,
        () -> host.copyAll(address, true),
        staging::release,
        () -> enqueueOn(c, step, staging, action()));
  }

  private CLEvent enqueueStagedRead(Command c, Handle staging) {
    RawEvent read = c.step(step.enqueue(c, addressOf(staging)), action());
    long address = staging.acquire();
    RawEvent done =
        c.thenOnHost(read, () -> host.copyAll(address, false), staging::release, c::pause);
    return c.event(done, read, read);
  }

  /**
   * Ends a command that copies on the device by way of the host, with a read and a write. The host
   * holds the write back, for the reason that {@link PendingReads} gives.
   */
  static CLEvent relay(Command c, long bytes, Step read, Step write) {
    Handle staging = new Handle(Memory.allocate(bytes), "the staging memory", Memory::free);
    try {
      RawEvent first = enqueueOn(c, read, staging, "the copy");
      RawEvent last = enqueueAfter(c, first, write, staging, "the copy");
      return c.event(last, first, last);
    } finally {
      staging.close();
    }
  }

  /** Of a handle that only this thread can close. */
  private static long addressOf(Handle handle) {
    long address = handle.acquire();
    handle.release();
    return address;
  }
}
