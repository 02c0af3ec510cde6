package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.UserCode;
import cleat.internal.opencl.Watcher;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.NullMarked;

/**
 * Keeps a kernel alive for its launches on one queue. NVIDIA's driver reads freed memory if a
 * launch that a user event holds back has the last reference to its kernel.
 *
 * <p>When the program has done with either object, a marker follows those launches, and the kernel
 * keeps a reference until that has ended.
 */
@NullMarked
final class Tether {
  /** Enough for an idle queue, so that a program that releases and exits leaves no work behind. */
  private static final int PATIENCE_STEPS = 10;

  private static final long STEP_NANOS = 50_000;

  /** For each kernel its queues, and for each queue its kernels. */
  private static final Map<Resource, Map<Resource, Tether>> ALL = new HashMap<>();

  private static volatile boolean anyUserEvent;

  private final long kernel;
  private final long queue;

  private Tether(long kernel, long queue) {
    Failure.check(OpenCL.clRetainKernel(kernel));
    int status = OpenCL.clRetainCommandQueue(queue);
    if (status != CL_SUCCESS) {
      OpenCL.clReleaseKernel(kernel);
      throw Failure.of(status);
    }
    this.kernel = kernel;
    this.queue = queue;
  }

  /** Must come before any command can wait for a user event. Until then, launches need nothing. */
  static void expectUserEvents() {
    anyUserEvent = true;
  }

  static boolean isNeeded() {
    return anyUserEvent;
  }

  /** Comes before a launch. Neither object can end meanwhile. */
  static void tie(Resource kernel, Resource queue) {
    if (!Queries.isNvidia(Queries.word(Shortcuts.QUEUE, queue.address, CL_QUEUE_CONTEXT))) {
      return;
    }
    synchronized (ALL) {
      Map<Resource, Tether> queues = ALL.computeIfAbsent(kernel, unused -> new HashMap<>());
      if (!queues.containsKey(queue)) {
        Tether tether = new Tether(kernel.address, queue.address);
        queues.put(queue, tether);
        ALL.computeIfAbsent(queue, unused -> new HashMap<>()).put(kernel, tether);
      }
    }
  }

  /** For a kernel or a queue that has had its last launch. */
  static void untie(Resource ended) {
    if (!anyUserEvent) {
      return;
    }
    Map<Resource, Tether> others;
    synchronized (ALL) {
      others = ALL.remove(ended);
      if (others == null) {
        return;
      }
      others.keySet().forEach(other -> ALL.getOrDefault(other, others).remove(ended));
    }
    others.values().forEach(Tether::releaseAfterLaunches);
  }

  private void releaseAfterLaunches() {
    RawEvent marker;
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      if (OpenCL.clEnqueueMarkerWithWaitList(queue, 0, 0, eventOut) != CL_SUCCESS) {
        UserCode.execute(() -> release(false));
        return;
      }
      marker = new RawEvent(scratch.getLong(eventOut));
    }
    if (OpenCL.clFlush(queue) != CL_SUCCESS) {
      UserCode.execute(() -> release(false));
    } else if (completesSoon(marker)) {
      release(true);
    } else {
      Watcher.watch(
          marker,
          CL_COMPLETE,
          Watcher.Way.POLLING,
          end -> UserCode.execute(() -> release(end == CL_COMPLETE)));
    }
    marker.release();
  }

  private static boolean completesSoon(RawEvent marker) {
    for (int step = 0; step < PATIENCE_STEPS && marker.status() > CL_COMPLETE; step++) {
      LockSupport.parkNanos(STEP_NANOS);
    }
    return marker.status() == CL_COMPLETE;
  }

  /** A marker that was refused or cancelled proves nothing about the commands before it. */
  private void release(boolean markerCompleted) {
    if (!markerCompleted) {
      Retries.of(() -> OpenCL.clFinish(queue));
    }
    OpenCL.clReleaseKernel(kernel);
    OpenCL.clReleaseCommandQueue(queue);
  }
}
