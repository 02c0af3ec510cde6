package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Puts off freeing an object that drivers do not keep alive for their commands, until the queues on
 * which it was used have caught up.
 */
final class LastUse {
  private final Gates gates;
  private final KernelLocks kernelLocks;
  private final List<Long> queues = new ArrayList<>();
  private volatile long latestQueue;

  LastUse(CLContext context) {
    gates = context.gates;
    kernelLocks = context.kernelLocks;
  }

  void usedOn(long queue) {
    if (queue != latestQueue) {
      synchronized (this) {
        if (!queues.contains(queue)) {
          OpenCL.clRetainCommandQueue(queue);
          queues.add(queue);
        }
        latestQueue = queue;
      }
    }
  }

  /** For an object that has been closed. If a queue refuses a marker, it is never safe to free. */
  void thenFree(Runnable free) {
    kernelLocks.passThrough();
    List<Long> used;
    synchronized (this) {
      used = List.copyOf(queues);
    }
    AtomicInteger left = new AtomicInteger(used.size() + 1);
    Runnable countDown =
        () -> {
          if (left.decrementAndGet() == 0) {
            free.run();
          }
        };
    for (long queue : used) {
      afterAll(
          queue,
          () -> {
            OpenCL.clReleaseCommandQueue(queue);
            countDown.run();
          });
    }
    countDown.run();
  }

  private void afterAll(long queue, Runnable action) {
    gates.enter();
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      if (OpenCL.clEnqueueMarkerWithWaitList(queue, 0, 0, eventOut) == 0) {
        long marker = scratch.getLong(eventOut);
        gates.hold(marker, null);
        OpenCL.clFlush(queue);
        Watcher.watch(
            marker,
            CLEvent.COMPLETE,
            status -> {
              if (status == CLEvent.COMPLETE && !gates.everFailed()) {
                action.run();
              } else {
                // The marker then proves nothing. This blocks, as only user code may.
                UserCode.execute(
                    () -> {
                      OpenCL.clFinish(queue);
                      action.run();
                    });
              }
            });
        OpenCL.clReleaseEvent(marker);
      }
    } finally {
      gates.leave();
    }
  }
}
