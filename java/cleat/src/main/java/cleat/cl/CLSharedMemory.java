package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import java.util.Objects;

/**
 * Shared virtual memory: bytes that have the same address on the host and on devices, so they can
 * hold pointers. {@link #handle} is that address. The host reaches them through a mapping.
 *
 * <p>Closing it frees it once the commands that use it have ended.
 */
public final class CLSharedMemory extends CLResource {
  /** When the host and the devices see each other's writes. */
  public enum Kind {
    /** At mapping and unmapping. */
    COARSE(1, 0),
    /** When commands start and end, so it may stay mapped. */
    FINE(2, 1 << 10),
    /** As {@link #FINE}, and at atomic operations. */
    FINE_WITH_ATOMICS(8, 3 << 10);

    final long capability;
    private final long flags;

    Kind(long capability, long flags) {
      this.capability = capability;
      this.flags = flags;
    }
  }

  /** OpenCL has no queries about it. */
  private static final int NO_INFO = -1;

  final LastUse lastUse;
  private final long bytes;
  private final Kind kind;
  private final SharedMaps maps;

  private CLSharedMemory(CLContext context, long address, long bytes, Kind kind, LastUse lastUse) {
    super(context, address, NO_INFO, lifetime(context, address, lastUse));
    this.bytes = bytes;
    this.kind = kind;
    this.lastUse = lastUse;
    maps = new SharedMaps(context.isNvidia);
  }

  private static Lifetime lifetime(CLContext owner, long address, LastUse lastUse) {
    long context = owner.address;
    Runnable releaseContext = owner.keep();
    Runnable free =
        () -> {
          OpenCL.clSVMFree(context, address);
          releaseContext.run();
        };
    return Lifetime.ofArgument(
        owner, address, "the shared memory", unused -> lastUse.thenFree(free));
  }

  static CLSharedMemory allocate(CLContext context, long bytes, Kind kind) {
    Objects.requireNonNull(kind, "the kind is null");
    if (bytes < 1) {
      throw new IllegalArgumentException("shared memory cannot have " + bytes + " bytes");
    }
    context.require(Version.V2_0, "CLContext.allocateShared");
    context.requireFeature(device -> device.supports(kind), "shared memory of the kind " + kind);
    context.checkAllocation(bytes);
    try (Call call = new Call(context)) {
      long address = OpenCL.clSVMAlloc(context.address, 1 | kind.flags, bytes, 0);
      if (address == 0) {
        throw Errors.of(
            Errors.ALLOCATION_FAILURE, "allocating " + bytes + " bytes of shared memory");
      }
      return new CLSharedMemory(context, address, bytes, kind, new LastUse(context));
    }
  }

  /** Its size. */
  public long byteSize() {
    return bytes;
  }

  /** What it was allocated as. */
  public Kind kind() {
    return kind;
  }

  /** Fills {@code to} with the bytes from {@code offset} on, and waits for that. */
  public void read(CLCommandQueue queue, long offset, HostData to) {
    transfer(offset, to, false).run(queue);
  }

  /** Stores all of {@code from} at {@code offset}, and waits for that. */
  public void write(CLCommandQueue queue, long offset, HostData from) {
    transfer(offset, from, true).run(queue);
  }

  /** As {@link #read}, without waiting. */
  public CLEvent enqueueRead(CLCommandQueue queue, long offset, HostData to, CLWaitable... after) {
    return transfer(offset, to, false).enqueue(queue, after);
  }

  /** As {@link #write}, without waiting. */
  public CLEvent enqueueWrite(
      CLCommandQueue queue, long offset, HostData from, CLWaitable... after) {
    return transfer(offset, from, true).enqueue(queue, after);
  }

  private Transfer transfer(long offset, HostData host, boolean toDevice) {
    long size = Transfer.sizeOf(host);
    checkRange(offset, size);
    Transfer.Step step =
        (c, other) -> {
          lastUse.usedOn(c.owner);
          return toDevice
              ? copy(c, other, address + offset, size)
              : copy(c, address + offset, other, size);
        };
    return new Transfer(this, -1, host, toDevice, step);
  }

  private static int copy(Command c, long from, long to, long size) {
    return size == 0
        ? c.enqueuePause()
        : OpenCL.clEnqueueSVMMemcpy(c.queue, 0, to, from, size, c.waitCount, c.waits, c.eventOut);
  }

  /** Copies a range, which may not overlap its target. */
  public CLEvent enqueueCopyTo(
      CLCommandQueue queue,
      long offset,
      CLSharedMemory to,
      long toOffset,
      long size,
      CLWaitable... after) {
    try (Command c = new Command(queue, after)) {
      long from = range(c, offset, size);
      long target = Objects.requireNonNull(to, "the target is null").range(c, toOffset, size);
      if (Math.abs(from - target) < size) {
        throw new IllegalArgumentException("the source and the target overlap");
      }
      return c.event(copy(c, from, target, size), "the copy");
    }
  }

  /** Fills a range with a number or a {@link CLValue}. */
  public CLEvent enqueueFill(
      CLCommandQueue queue, long offset, long size, Object pattern, CLWaitable... after) {
    byte[] value = CLMemory.fillPattern(pattern, offset, size);
    try (Command c = new Command(queue, after)) {
      long start = range(c, offset, size);
      return c.event(
          size == 0
              ? c.enqueuePause()
              : OpenCL.clEnqueueSVMMemFill(
                  c.queue,
                  start,
                  c.scratch.bytes(value),
                  value.length,
                  size,
                  c.waitCount,
                  c.waits,
                  c.eventOut),
          "the fill");
    }
  }

  /** Maps all of it, and waits for that. */
  public CLMapping map(CLCommandQueue queue, CLMapping.Mode mode) {
    return enqueueMap(queue, 0, bytes, mode).awaited();
  }

  /** Maps a range without waiting; the mapping has the event. */
  public CLMapping enqueueMap(
      CLCommandQueue queue, long offset, long size, CLMapping.Mode mode, CLWaitable... after) {
    Objects.requireNonNull(mode, "the mode is null");
    try (Command c = new Command(queue, after)) {
      long start = range(c, offset, size);
      if (size == 0) {
        return CLMapping.empty(c, mode);
      }
      SharedMaps.Visit visit = maps.new Visit(mode);
      RawEvent mapped =
          context.pendingMaps.mapShared(c, start, () -> visit.map(c, start, size)).event();
      Unmapper unmapper = new Unmapper(c, mapped, visit, keep());
      return CLMapping.of(c, mapped, start, mode, CLMapping.Layout.linear(size), unmapper);
    }
  }

  /** Moves it ahead of its use. Needs OpenCL 2.1. */
  public CLEvent enqueueMigrate(
      CLCommandQueue queue, CLCommandQueue.Migration migration, CLWaitable... after) {
    context.require(Version.V2_1, "CLSharedMemory.enqueueMigrate");
    try (Command c = new Command(queue, after)) {
      long pointers = c.scratch.word(range(c, 0, bytes));
      return c.event(
          OpenCL.clEnqueueSVMMigrateMem(
              c.queue,
              1,
              pointers,
              c.scratch.word(bytes),
              migration.bits,
              c.waitCount,
              c.waits,
              c.eventOut),
          "the migration");
    }
  }

  /** The address of a checked range, which this command uses. */
  private long range(Command c, long offset, long size) {
    c.use(this, "the shared memory");
    checkRange(offset, size);
    lastUse.usedOn(c.owner);
    return address + offset;
  }

  private void checkRange(long offset, long size) {
    CLMemory.checkRange(offset, size, bytes, "shared memory");
  }
}
