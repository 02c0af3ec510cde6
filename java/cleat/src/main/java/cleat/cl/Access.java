package cleat.cl;

import cleat.internal.CLAccess;
import cleat.internal.Handle;
import cleat.internal.opencl.Core;
import cleat.internal.opencl.RawEvent;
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
        long limit = Core.deviceLimit(engine);
        return c.detour(buffers, () -> runAside(queue.engine(), limit, job, memory));
      }
      RawEvent trigger = c.pause();
      c.waitOnly(trigger);
      RawEvent done = c.adopt(job.enqueue(engine, memory, c.waitCount, c.waits));
      return c.event(done, trigger, done);
    }
  }

  @Override
  public void forget(CLCommandQueue queue, CLEvent event) {
    try (event;
        Command c = new Command(queue, Command.NO_WAITS)) {
      c.use(event);
      queue.state.follow(event.done);
    }
  }

  /**
   * Runs a job on the context's own engine, under the limit of the user's, and keeps none of its
   * scratch memory. Detours run one at a time, and that engine's transfers take no such memory.
   */
  private static void runAside(long engine, long limit, CLAccess.BufferJob job, long[] memory) {
    Core.setDeviceLimit(engine, limit);
    try {
      RawEvent done = new RawEvent(job.enqueue(engine, memory, 0, 0));
      try {
        CLEvent.await(done);
      } finally {
        done.release();
      }
    } finally {
      Core.setDeviceLimit(engine, 1);
      Core.setDeviceLimit(engine, 0);
    }
  }
}
