package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Enqueues kernels. A launch without events takes the kernel's lock and nothing else, unless a user
 * event is unset, when {@link Gates} wants its event and it becomes a {@link Command}.
 */
final class Launches {
  private Launches() {}

  static void enqueue1D(CLCommandQueue queue, CLKernel kernel, long global, long local) {
    KernelLock lock = lockOf(queue, kernel);
    lock.lock();
    try {
      if (global > 0
          && global < Range.MAX_ITEMS
          && local >= 0
          && prepareQuick(queue, kernel, null)) {
        int status = Shortcuts.enqueue1D(queue.address, kernel.address, global, local);
        if (status != 0) {
          throw Errors.of(status, action(kernel, range(1, global, 1, 1, local, 0, 0)));
        }
        return;
      }
    } finally {
      lock.unlock();
    }
    launch(queue, kernel, range(1, global, 1, 1, local, 0, 0), null);
  }

  /** Sizes beyond {@code dimensions} are 1 for the range, and 0 for the group. */
  static void enqueue(
      CLCommandQueue queue,
      CLKernel kernel,
      int dimensions,
      long x,
      long y,
      long z,
      long localX,
      long localY,
      long localZ) {
    Range.check(x, y, z);
    boolean automatic = (localX | localY | localZ) == 0;
    boolean plain =
        x * y * z > 0
            && (automatic || (localX > 0 && localY > 0 && (dimensions < 3 || localZ > 0)));
    KernelLock lock = lockOf(queue, kernel);
    lock.lock();
    try {
      if (plain && prepareQuick(queue, kernel, null)) {
        int status =
            Shortcuts.enqueue(
                queue.address, kernel.address, dimensions, x, y, z, localX, localY, localZ);
        if (status != 0) {
          throw Errors.of(
              status, action(kernel, range(dimensions, x, y, z, localX, localY, localZ)));
        }
        return;
      }
    } finally {
      lock.unlock();
    }
    launch(queue, kernel, range(dimensions, x, y, z, localX, localY, localZ), null);
  }

  private static Range range(
      int dimensions, long x, long y, long z, long localX, long localY, long localZ) {
    Range range =
        dimensions == 1 ? Range.of(x) : dimensions == 2 ? Range.of(x, y) : Range.of(x, y, z);
    long[] local = Arrays.copyOf(new long[] {localX, localY, localZ}, dimensions);
    return (localX | localY | localZ) == 0 ? range : range.withLocal(local);
  }

  /** With null {@code values}, the arguments stay as they are. */
  static void launch(
      CLCommandQueue queue, CLKernel kernel, Range range, Object @Nullable [] values) {
    KernelLock lock = lockOf(queue, kernel);
    lock.lock();
    try {
      if (!given(range).isEmpty() && prepareQuick(queue, kernel, values)) {
        try (Scratch scratch = Scratch.open()) {
          enqueueRange(scratch, queue.address, kernel, range, 0, 0, 0);
        }
        return;
      }
    } finally {
      lock.unlock();
    }
    try (Command c = new Command(queue, Command.NO_WAITS)) {
      c.forget(step(c, kernel, range, values), "the launch");
    }
  }

  static CLEvent enqueue(
      CLCommandQueue queue,
      CLKernel kernel,
      Range range,
      Object @Nullable [] values,
      CLWaitable[] after) {
    try (Command c = new Command(queue, after)) {
      return c.event(step(c, kernel, given(range), values), "the launch");
    }
  }

  private static int step(Command c, CLKernel kernel, Range range, Object @Nullable [] values) {
    KernelLock lock = lockOf(c.owner, kernel);
    lock.lock();
    try {
      prepare(c.owner, kernel, values);
      if (!range.isEmpty()) {
        enqueueRange(c.scratch, c.queue, kernel, range, c.waitCount, c.waits, c.eventOut);
        return 0;
      }
    } finally {
      lock.unlock();
    }
    return c.enqueuePause();
  }

  private static Range given(Range range) {
    return Objects.requireNonNull(range, "the range is null");
  }

  private static KernelLock lockOf(CLCommandQueue queue, CLKernel kernel) {
    CLResource.checkBelongs(kernel, queue.context, "the kernel");
    return kernel.lock;
  }

  private static boolean prepareQuick(
      CLCommandQueue queue, CLKernel kernel, Object @Nullable [] values) {
    if (queue.context.gates.anyUnset() || queue.isOnDevice()) {
      return false;
    }
    prepare(queue, kernel, values);
    return true;
  }

  private static void prepare(CLCommandQueue queue, CLKernel kernel, Object @Nullable [] values) {
    try {
      queue.checkOpen();
      kernel.checkOpen();
    } finally {
      // From here on the lock keeps them from being freed, should the collector close them.
      Reference.reachabilityFence(queue);
      Reference.reachabilityFence(kernel);
    }
    if (values != null) {
      kernel.arguments.setAll(values);
    }
    kernel.arguments.prepare(queue);
  }

  private static void enqueueRange(
      Scratch scratch,
      long queue,
      CLKernel kernel,
      Range range,
      int waitCount,
      long waits,
      long eventOut) {
    long offset = scratch.words(range.offset);
    long global = scratch.words(range.global);
    long local = scratch.words(range.local);
    int status =
        OpenCL.clEnqueueNDRangeKernel(
            queue,
            kernel.address,
            range.global.length,
            offset,
            global,
            local,
            waitCount,
            waits,
            eventOut);
    if (status != 0) {
      throw Errors.of(status, action(kernel, range));
    }
  }

  private static String action(CLKernel kernel, Range range) {
    return "launching kernel " + kernel.name() + " over " + range;
  }
}
