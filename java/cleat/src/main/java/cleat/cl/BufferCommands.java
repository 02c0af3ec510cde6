package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import java.util.List;
import java.util.Objects;

/** Checks and enqueues the commands on buffers. Those that return a status are one step. */
final class BufferCommands {
  private BufferCommands() {}

  private static CLBuffer given(CLBuffer buffer) {
    return Objects.requireNonNull(buffer, "the buffer is null");
  }

  static Transfer transfer(CLBuffer buffer, long offset, HostData host, boolean toDevice) {
    long bytes = Transfer.sizeOf(host);
    given(buffer).checkRange(offset, bytes);
    buffer.checkHostAccess(toDevice);
    return new Transfer(
        buffer, offset, host, toDevice, step(buffer.address, offset, bytes, toDevice));
  }

  static Transfer.Step step(long memory, long offset, long bytes, boolean toDevice) {
    return toDevice
        ? (c, from) ->
            OpenCL.clEnqueueWriteBuffer(
                c.queue, memory, 0, offset, bytes, from, c.waitCount, c.waits, c.eventOut)
        : (c, to) ->
            OpenCL.clEnqueueReadBuffer(
                c.queue, memory, 0, offset, bytes, to, c.waitCount, c.waits, c.eventOut);
  }

  static Transfer transfer(CLBuffer buffer, Rect rect, HostData host, boolean toDevice) {
    Objects.requireNonNull(rect, "the rectangle is null")
        .checkWithin(given(buffer).byteSize(), "the buffer");
    Transfer.checkSize(host, rect.region().volume(), rect.region());
    buffer.checkHostAccess(toDevice);
    return new Transfer(
        buffer,
        -1,
        host,
        toDevice,
        (c, address) -> rectStep(c, buffer.address, rect, address, toDevice));
  }

  private static int rectStep(Command c, long memory, Rect rect, long host, boolean toDevice) {
    long origin = rect.region().origin(c.scratch);
    long zero = c.scratch.words(0, 0, 0);
    long size = rect.region().size(c.scratch);
    long row = rect.rowPitch();
    long slice = rect.slicePitch();
    return toDevice
        ? OpenCL.clEnqueueWriteBufferRect(
            c.queue,
            memory,
            0,
            origin,
            zero,
            size,
            row,
            slice,
            0,
            0,
            host,
            c.waitCount,
            c.waits,
            c.eventOut)
        : OpenCL.clEnqueueReadBufferRect(
            c.queue,
            memory,
            0,
            origin,
            zero,
            size,
            row,
            slice,
            0,
            0,
            host,
            c.waitCount,
            c.waits,
            c.eventOut);
  }

  static int copy(
      Command c, CLBuffer from, long fromOffset, CLBuffer to, long toOffset, long bytes) {
    long source = c.use(from, "the source");
    long target = c.use(to, "the target");
    from.checkRange(fromOffset, bytes);
    to.checkRange(toOffset, bytes);
    return bytes == 0
        ? c.enqueuePause()
        : OpenCL.clEnqueueCopyBuffer(
            c.queue, source, target, fromOffset, toOffset, bytes, c.waitCount, c.waits, c.eventOut);
  }

  static int copy(Command c, CLBuffer from, Rect fromRect, CLBuffer to, Rect toRect) {
    long source = c.use(from, "the source");
    long target = c.use(to, "the target");
    fromRect.checkWithin(from.byteSize(), "the source");
    toRect.checkWithin(to.byteSize(), "the target");
    fromRect.region().checkSameSize(toRect.region());
    Scratch scratch = c.scratch;
    return OpenCL.clEnqueueCopyBufferRect(
        c.queue,
        source,
        target,
        fromRect.region().origin(scratch),
        toRect.region().origin(scratch),
        fromRect.region().size(scratch),
        fromRect.rowPitch(),
        fromRect.slicePitch(),
        toRect.rowPitch(),
        toRect.slicePitch(),
        c.waitCount,
        c.waits,
        c.eventOut);
  }

  static int fill(Command c, CLBuffer buffer, long offset, long bytes, Object value) {
    long memory = c.use(buffer, "the buffer");
    buffer.checkRange(offset, bytes);
    byte[] pattern = CLMemory.fillPattern(value, offset, bytes);
    return bytes == 0
        ? c.enqueuePause()
        : OpenCL.clEnqueueFillBuffer(
            c.queue,
            memory,
            c.scratch.bytes(pattern),
            pattern.length,
            offset,
            bytes,
            c.waitCount,
            c.waits,
            c.eventOut);
  }

  static int migrate(Command c, List<? extends CLMemory> objects, long flags) {
    List<CLMemory> all = List.copyOf(objects);
    all.forEach(memory -> c.use(memory, "the memory to migrate"));
    return all.isEmpty()
        ? c.enqueuePause()
        : OpenCL.clEnqueueMigrateMemObjects(
            c.queue, all.size(), c.useAll(all), flags, c.waitCount, c.waits, c.eventOut);
  }

  static CLMapping map(Command c, CLBuffer buffer, long offset, long bytes, CLMapping.Mode mode) {
    long memory = c.use(buffer, "the buffer");
    buffer.checkRange(offset, bytes);
    buffer.checkHostAccess(mode);
    if (bytes == 0) {
      return CLMapping.empty(c, mode);
    }
    PendingMaps.Mapped mapped =
        c.owner.context.pendingMaps.map(
            c,
            () ->
                OpenCL.clEnqueueMapBuffer(
                    c.queue,
                    memory,
                    0,
                    mode.bits,
                    offset,
                    bytes,
                    c.waitCount,
                    c.waits,
                    c.eventOut,
                    c.statusOut()));
    return CLMapping.ofMemory(c, buffer, mapped, mode, CLMapping.Layout.linear(bytes));
  }
}
