package cleat.cl;

import cleat.internal.CLAccess;
import cleat.internal.Handle;
import cleat.internal.opencl.OpenCL;
import java.util.List;
import java.util.Objects;

/** This package's side of {@link CLAccess}. */
final class Access implements CLAccess.Provider {
  @Override
  public Handle handle(CLObject object) {
    return Objects.requireNonNull(object.uses, "platforms and root devices are never closed");
  }

  @Override
  public Runnable own(CLContext context, AutoCloseable child) {
    Children children = context.children;
    if (!children.add(child)) {
      throw new IllegalStateException("the context is closed");
    }
    return () -> children.remove(child);
  }

  @Override
  public long engine(CLContext context) {
    return context.state.engine(context.device().address);
  }

  @Override
  public void transfer(
      CLCommandQueue queue,
      CLBuffer buffer,
      long offset,
      long bytes,
      boolean toDevice,
      CLAccess.RawTransfer body) {
    CLResource.checkBelongs(buffer, queue.context, "the buffer");
    buffer.checkRange(offset, bytes);
    buffer.checkHostAccess(toDevice);
    try (Call call = new Call(queue)) {
      call.use(buffer);
      if (bytes == 0) {
        return;
      }
      boolean isGuarded = buffer.subBuffers != null;
      if (isGuarded || queue.context.gates.anyUnset()) {
        Transfer.catchUp(queue);
      }
      long on = isGuarded ? queue.state.sideQueue() : queue.address;
      buffer.aside(
          () -> Errors.check(body.run(on, buffer.address), toDevice ? "the write" : "the read"));
    }
  }

  @Override
  public CLEvent enqueue(
      CLCommandQueue queue,
      long engine,
      List<CLBuffer> buffers,
      CLWaitable[] after,
      CLAccess.BufferJob job) {
    try (Command c = new Command(queue, after)) {
      long[] memory = buffers.stream().mapToLong(buffer -> c.use(buffer, "the buffer")).toArray();
      if (c.gates.endangerOthers()) {
        return c.detour(buffers, () -> await(job.enqueue(queue.engine(), memory, 0, 0)));
      }
      long trigger = c.pause();
      c.waitOnly(trigger);
      long done = c.adopt(job.enqueue(engine, memory, c.waitCount, c.waits));
      return c.event(done, trigger, done);
    }
  }

  private static void await(long event) {
    try {
      CLEvent.await(event);
    } finally {
      OpenCL.clReleaseEvent(event);
    }
  }
}
