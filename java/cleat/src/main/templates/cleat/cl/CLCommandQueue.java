package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import cleat.mem.OffHeapArray;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Commands for one device, which run in order unless the queue is {@link Option#OUT_OF_ORDER}.
 * Commands on {@linkplain CLImage images} and {@linkplain CLSharedMemory shared memory} are methods
 * of those.
 *
 * <p>Arrays are transferred in the queue's order too: a write sends what an earlier read has put in
 * the array, and an array has its data when the read's event completes or {@link #finish} returns.
 * No array is ever pinned.
 */
public final class CLCommandQueue extends CLResource {
  /** What a queue may be made with. */
  public enum Option {
    /**
     * Only events and barriers order its commands, the blocking ones too. A driver may still run
     * them in order, and on Intel's CPU runtime they always are.
     */
    OUT_OF_ORDER(1),
    /** Its events have times. */
    PROFILING(2);

    final long bit;

    Option(long bit) {
      this.bit = bit;
    }
  }

  /** Where {@link #enqueueMigrate} moves memory to. */
  public enum Migration {
    /** To this queue's device. */
    TO_DEVICE(0),
    /** To the host. */
    TO_HOST(1),
    /** To this queue's device, without its contents. */
    TO_DEVICE_UNDEFINED(2),
    /** To the host, without its contents. */
    TO_HOST_UNDEFINED(3);

    final long bits;

    Migration(long bits) {
      this.bits = bits;
    }
  }

  static final int CONTEXT = 0x1090;

  static final long ON_DEVICE = 4;

  final QueueState state;
  final long localMemoryBytes;
  private final CLDevice device;
  private final long properties;

  /** Takes over a reference. */
  CLCommandQueue(
      CLContext context, long address, CLDevice device, long properties, long localMemoryBytes) {
    this(
        context,
        address,
        device,
        properties,
        new QueueState(context, address, device.address),
        localMemoryBytes);
  }

  private CLCommandQueue(
      CLContext context,
      long address,
      CLDevice device,
      long properties,
      QueueState state,
      long localMemoryBytes) {
    super(context, address, Shortcuts.QUEUE, state.lifetime(context, address));
    this.device = device;
    this.properties = properties;
    this.state = state;
    this.localMemoryBytes = localMemoryBytes;
  }

  /** The device that runs its commands. */
  public CLDevice device() {
    return device;
  }

  /** Whether it was made with {@link Option#OUT_OF_ORDER}. */
  public boolean isOutOfOrder() {
    return (properties & Option.OUT_OF_ORDER.bit) != 0;
  }

  /** Whether it was made with {@link Option#PROFILING}. */
  public boolean isProfiling() {
    return (properties & Option.PROFILING.bit) != 0;
  }

  /**
   * Whether it is from {@link CLContext#createDeviceQueue}, and so only an argument for kernels.
   */
  public boolean isOnDevice() {
    return (properties & ON_DEVICE) != 0;
  }

  /** For a caller who holds a use of the context. */
  long engine() {
    return context.state.engine(device.address);
  }

  // Kernels

  /**
   * Sets all of a kernel's arguments and enqueues it, in one step that no other thread can come
   * between. It does not wait. {@link CLKernel} lists what each parameter takes.
   *
   * @throws IllegalArgumentException if the number or the types of the arguments are wrong
   */
  public void launch(CLKernel kernel, Range range, Object... arguments) {
    Launches.launch(this, kernel, range, Values.allSettled(arguments));
  }

  /** As {@link #launch}, with an event. */
  public CLEvent enqueueLaunch(CLKernel kernel, Range range, Object... arguments) {
    return Launches.enqueue(this, kernel, range, Values.allSettled(arguments), Command.NO_WAITS);
  }

  /** As {@link #launch}, with an event, after an event or a list of them. */
  public CLEvent enqueueLaunch(
      CLWaitable after, CLKernel kernel, Range range, Object... arguments) {
    return Launches.enqueue(
        this, kernel, range, Values.allSettled(arguments), new CLWaitable[] {after});
  }

  /** Enqueues a kernel with the arguments that it has. */
  public CLEvent enqueueKernel(CLKernel kernel, Range range, CLWaitable... after) {
    return Launches.enqueue(this, kernel, range, null, after);
  }

  /**
   * Enqueues a kernel with the arguments that it has, without an event or an allocation. A local
   * size of 0 leaves the groups to the driver.
   */
  public void enqueue1D(CLKernel kernel, long global, long local) {
    Launches.enqueue1D(this, kernel, global, local);
  }

  /** As {@link #enqueue1D}, in two dimensions. */
  public void enqueue2D(CLKernel kernel, long globalX, long globalY, long localX, long localY) {
    Launches.enqueue(this, kernel, 2, globalX, globalY, 1, localX, localY, 0);
  }

  /** As {@link #enqueue1D}, in three dimensions. */
  public void enqueue3D(
      CLKernel kernel,
      long globalX,
      long globalY,
      long globalZ,
      long localX,
      long localY,
      long localZ) {
    Launches.enqueue(this, kernel, 3, globalX, globalY, globalZ, localX, localY, localZ);
  }

  /**
   * Enqueues Java code, on a device that {@linkplain CLDevice#supportsNativeKernels can run it}. It
   * gets the buffers' memory until it returns, and runs as the callback of an event does.
   */
  public CLEvent enqueueNativeKernel(
      Consumer<List<CLMapping>> body, List<CLBuffer> buffers, CLWaitable... after) {
    NativeKernel kernel =
        new NativeKernel(Objects.requireNonNull(body, "the body is null"), List.copyOf(buffers));
    try (Command c = new Command(this, after)) {
      device.requireFeature(device.supportsNativeKernels(), "native kernels");
      return kernel.enqueue(c);
    }
  }

  // Transfers

  /** Fills {@code to} with the buffer's bytes from {@code offset} on, and waits for that. */
  public void read(CLBuffer from, long offset, HostData to) {
    BufferCommands.transfer(from, offset, to, false).run(this);
  }

  /** Copies all of {@code from} into the buffer at {@code offset}, and waits for that. */
  public void write(CLBuffer to, long offset, HostData from) {
    BufferCommands.transfer(to, offset, from, true).run(this);
  }

  /** As {@link #read(CLBuffer, long, HostData)}, without waiting. */
  public CLEvent enqueueRead(CLBuffer from, long offset, HostData to, CLWaitable... after) {
    return BufferCommands.transfer(from, offset, to, false).enqueue(this, after);
  }

  /** As {@link #write(CLBuffer, long, HostData)}, without waiting. */
  public CLEvent enqueueWrite(CLBuffer to, long offset, HostData from, CLWaitable... after) {
    return BufferCommands.transfer(to, offset, from, true).enqueue(this, after);
  }

  /** Reads the rows of a rectangle, one after the other, into just as many bytes, and waits. */
  public void read(CLBuffer from, Rect rect, HostData to) {
    BufferCommands.transfer(from, rect, to, false).run(this);
  }

  /** Writes the rows of a rectangle, from just as many bytes, and waits. */
  public void write(CLBuffer to, Rect rect, HostData from) {
    BufferCommands.transfer(to, rect, from, true).run(this);
  }

  /** As {@link #read(CLBuffer, Rect, HostData)}, without waiting. */
  public CLEvent enqueueRead(CLBuffer from, Rect rect, HostData to, CLWaitable... after) {
    return BufferCommands.transfer(from, rect, to, false).enqueue(this, after);
  }

  /** As {@link #write(CLBuffer, Rect, HostData)}, without waiting. */
  public CLEvent enqueueWrite(CLBuffer to, Rect rect, HostData from, CLWaitable... after) {
    return BufferCommands.transfer(to, rect, from, true).enqueue(this, after);
  }

  // #each
  /** Fills {@code to} from the start of the buffer, and waits for that. */
  public void read(CLBuffer from, $type$[] to) {
    read(from, 0, HostData.of(to));
  }

  /** Copies all of {@code from} to the start of the buffer, and waits for that. */
  public void write(CLBuffer to, $type$[] from) {
    write(to, 0, HostData.of(from));
  }

  /** Fills {@code to} from the start of the buffer, without waiting. */
  public CLEvent enqueueRead(CLBuffer from, $type$[] to, CLWaitable... after) {
    return enqueueRead(from, 0, HostData.of(to), after);
  }

  /** Copies all of {@code from} to the start of the buffer, without waiting. */
  public CLEvent enqueueWrite(CLBuffer to, $type$[] from, CLWaitable... after) {
    return enqueueWrite(to, 0, HostData.of(from), after);
  }

  // #end

  /** Fills {@code to} from the start of the buffer, and waits for that. */
  public void read(CLBuffer from, Buffer to) {
    read(from, 0, HostData.of(to));
  }

  /** Copies all of {@code from} to the start of the buffer, and waits for that. */
  public void write(CLBuffer to, Buffer from) {
    write(to, 0, HostData.of(from));
  }

  /** Fills {@code to} from the start of the buffer, without waiting. */
  public CLEvent enqueueRead(CLBuffer from, Buffer to, CLWaitable... after) {
    return enqueueRead(from, 0, HostData.of(to), after);
  }

  /** Copies all of {@code from} to the start of the buffer, without waiting. */
  public CLEvent enqueueWrite(CLBuffer to, Buffer from, CLWaitable... after) {
    return enqueueWrite(to, 0, HostData.of(from), after);
  }

  /** Fills {@code to} from the start of the buffer, and waits for that. */
  public void read(CLBuffer from, OffHeapArray to) {
    read(from, 0, HostData.of(to));
  }

  /** Copies all of {@code from} to the start of the buffer, and waits for that. */
  public void write(CLBuffer to, OffHeapArray from) {
    write(to, 0, HostData.of(from));
  }

  /** Fills {@code to} from the start of the buffer, without waiting. */
  public CLEvent enqueueRead(CLBuffer from, OffHeapArray to, CLWaitable... after) {
    return enqueueRead(from, 0, HostData.of(to), after);
  }

  /** Copies all of {@code from} to the start of the buffer, without waiting. */
  public CLEvent enqueueWrite(CLBuffer to, OffHeapArray from, CLWaitable... after) {
    return enqueueWrite(to, 0, HostData.of(from), after);
  }

  // Other commands on buffers

  /** Enqueues a copy of all of {@code from} to the start of {@code to}. */
  public void copy(CLBuffer from, CLBuffer to) {
    try (Command c = new Command(this, Command.NO_WAITS)) {
      c.use(from, "the source");
      c.forget(BufferCommands.copy(c, from, 0, to, 0, from.byteSize()), "the copy");
    }
  }

  /** Copies a range, which may not overlap its target. */
  public CLEvent enqueueCopy(
      CLBuffer from, long fromOffset, CLBuffer to, long toOffset, long bytes, CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.event(BufferCommands.copy(c, from, fromOffset, to, toOffset, bytes), "the copy");
    }
  }

  /** Copies a rectangle to another of the same size. */
  public CLEvent enqueueCopy(
      CLBuffer from, Rect fromRect, CLBuffer to, Rect toRect, CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.event(BufferCommands.copy(c, from, fromRect, to, toRect), "the copy");
    }
  }

  /** Enqueues filling the buffer with a number or a {@link CLValue}: {@code fill(sums, 0.0f)}. */
  public void fill(CLBuffer buffer, Object pattern) {
    try (Command c = new Command(this, Command.NO_WAITS)) {
      c.use(buffer, "the buffer");
      c.forget(BufferCommands.fill(c, buffer, 0, buffer.byteSize(), pattern), "the fill");
    }
  }

  /** As {@link #fill}, for a range of whole patterns. */
  public CLEvent enqueueFill(
      CLBuffer buffer, long offset, long bytes, Object pattern, CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.event(BufferCommands.fill(c, buffer, offset, bytes, pattern), "the fill");
    }
  }

  /** Maps the whole buffer, and waits for that. */
  public CLMapping map(CLBuffer buffer, CLMapping.Mode mode) {
    return enqueueMap(
            buffer, 0, Objects.requireNonNull(buffer, "the buffer is null").byteSize(), mode)
        .awaited();
  }

  /** Maps a range without waiting; the mapping has the event. */
  public CLMapping enqueueMap(
      CLBuffer buffer, long offset, long bytes, CLMapping.Mode mode, CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return BufferCommands.map(c, buffer, offset, bytes, mode);
    }
  }

  /** Moves memory ahead of its use. */
  public CLEvent enqueueMigrate(
      List<? extends CLMemory> objects, Migration migration, CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.event(BufferCommands.migrate(c, objects, migration.bits), "the migration");
    }
  }

  // Order

  /** An event that completes after the given ones; with none, after every earlier command. */
  public CLEvent enqueueMarker(CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.waitCount > 0
          ? c.emptyEvent()
          : c.event(OpenCL.clEnqueueMarkerWithWaitList(c.queue, 0, 0, c.eventOut), "the marker");
    }
  }

  /** As {@link #enqueueMarker}, and all later commands wait for it. */
  public CLEvent enqueueBarrier(CLWaitable... after) {
    try (Command c = new Command(this, after)) {
      return c.event(
          OpenCL.clEnqueueBarrierWithWaitList(c.queue, c.waitCount, c.waits, c.eventOut),
          "the barrier");
    }
  }

  /** Hands the commands so far to the device. Any command that returns an event does so too. */
  public void flush() {
    try (Call call = new Call(this)) {
      Errors.check(OpenCL.clFlush(address), "flushing the queue");
    }
  }

  /**
   * Waits until every command so far has ended.
   *
   * @throws CLException if a command that has no event to tell of it has failed, or was cancelled
   */
  public void finish() {
    acquire();
    try {
      Errors.check(OpenCL.clFinish(address), "finishing the queue");
    } finally {
      release();
    }
    context.gates.noteFailures();
    state.tellFailure();
  }
}
