package cleat.internal;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLEvent;
import cleat.cl.CLObject;
import cleat.cl.CLWaitable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Cleat's other packages may do with the objects of cleat.cl, beyond their public methods. */
public final class CLAccess {
  /** A blocking transfer on raw handles, which returns OpenCL's status. */
  public interface RawTransfer {
    int run(long queue, long buffer);
  }

  /** Enqueues a job of the C library on an engine's queue, and returns its event. */
  public interface BufferJob {
    long enqueue(long engine, long[] buffers, int waitCount, long waits);
  }

  /** Implemented in cleat.cl, and installed before any of its objects exists. */
  public interface Provider {
    Handle handle(CLObject object);

    Runnable own(CLContext context, AutoCloseable child);

    long engine(CLContext context);

    void transfer(
        CLCommandQueue queue,
        CLBuffer buffer,
        long offset,
        long bytes,
        boolean toDevice,
        RawTransfer body);

    CLEvent enqueue(
        CLCommandQueue queue,
        long engine,
        List<CLBuffer> buffers,
        CLWaitable[] after,
        BufferJob job);

    void forget(CLCommandQueue queue, CLEvent event);
  }

  private static volatile @Nullable Provider provider;

  private CLAccess() {}

  public static void install(Provider installed) {
    provider = installed;
  }

  private static Provider providerFor(CLObject object, String name) {
    Objects.requireNonNull(object, name);
    return Objects.requireNonNull(provider);
  }

  /**
   * The count of uses that guards the raw handle. Keep the object reachable until it is acquired.
   */
  public static Handle handle(CLObject object) {
    return providerFor(object, "the OpenCL object is null").handle(object);
  }

  /**
   * Has the context close {@code child}, until the result is run. The child is held strongly, and
   * must not refer to the context.
   */
  public static Runnable own(CLContext context, AutoCloseable child) {
    return providerFor(context, "the context is null").own(context, child);
  }

  /**
   * The context's private engine on its first device, for a caller who holds a use of the context.
   */
  public static long engine(CLContext context) {
    return providerFor(context, "the context is null").engine(context);
  }

  /** Checks a transfer, keeps the queue and buffer open while it runs, and throws if it fails. */
  public static void transfer(
      CLCommandQueue queue,
      CLBuffer buffer,
      long offset,
      long bytes,
      boolean toDevice,
      RawTransfer body) {
    providerFor(queue, "the queue is null").transfer(queue, buffer, offset, bytes, toDevice, body);
  }

  /** Checks the buffers and the events, and runs the job. {@code engine} wraps {@code queue}. */
  public static CLEvent enqueue(
      CLCommandQueue queue,
      long engine,
      List<CLBuffer> buffers,
      CLWaitable[] after,
      BufferJob job) {
    return providerFor(queue, "the queue is null").enqueue(queue, engine, buffers, after, job);
  }

  /**
   * Closes the event of a command, and leaves it to the queue's {@code finish} to tell of a
   * failure.
   */
  public static void forget(CLCommandQueue queue, CLEvent event) {
    providerFor(queue, "the queue is null").forget(queue, event);
  }
}
