package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.UserCode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Owns a raw queue, and tells when its commands have ended, even after it has been released. */
final class Backlog {
  /** Enough for an idle queue, so that a program that closes and exits leaves no work behind. */
  private static final long PATIENCE_NANOS = 1_000_000;

  private final Gates gates;
  private final long queue;
  private final AtomicInteger holders = new AtomicInteger(1);
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean isFollowed;

  /** Takes over a reference, as the first holder. */
  Backlog(Gates gates, long queue) {
    this.gates = gates;
    this.queue = queue;
  }

  /** Must come before {@link #afterAll}, while the queue is held. */
  void follow() {
    isFollowed = true;
  }

  /** Keeps the raw queue until {@link #release}. Returns false if it is too late for that. */
  boolean hold() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      if (isFollowed) {
        afterMarker(() -> ended.complete(null));
      }
      OpenCL.clReleaseCommandQueue(queue);
    }
  }

  /** Whether the queue has been released, and all of its commands have ended. */
  boolean hasEnded() {
    return ended.isDone();
  }

  /** Runs {@code action} after every command so far; never, if the queue refuses a marker. */
  void afterAll(Runnable action) {
    if (hold()) {
      afterMarker(action);
      release();
    } else {
      var unused = ended.thenRun(() -> UserCode.runGuarded(action));
    }
  }

  /** The event of a new marker, for the caller to release; 0 if the queue takes none any more. */
  long markEnd() {
    if (!hold()) {
      return 0;
    }
    long marker = enqueueMarker();
    release();
    return marker;
  }

  private void afterMarker(Runnable action) {
    long marker = enqueueMarker();
    if (marker == 0) {
      return;
    }
    OpenCL.clRetainCommandQueue(queue);
    if (endsSoon(marker)) {
      onMarker(CLEvent.statusOf(marker), action);
    } else {
      gates.watch(marker, CLEvent.COMPLETE, status -> onMarker(status, action));
    }
    OpenCL.clReleaseEvent(marker);
  }

  private long enqueueMarker() {
    gates.enter();
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      if (OpenCL.clEnqueueMarkerWithWaitList(queue, 0, 0, eventOut) != 0) {
        return 0;
      }
      long marker = scratch.getLong(eventOut);
      gates.hold(marker, null);
      OpenCL.clFlush(queue);
      return marker;
    } finally {
      gates.leave();
    }
  }

  private boolean endsSoon(long marker) {
    long start = System.nanoTime();
    while (CLEvent.statusOf(marker) > CLEvent.COMPLETE) {
      if (gates.anyUnset() || System.nanoTime() - start > PATIENCE_NANOS) {
        return false;
      }
      Thread.onSpinWait();
    }
    return true;
  }

  private void onMarker(int status, Runnable action) {
    Runnable last =
        () -> {
          OpenCL.clReleaseCommandQueue(queue);
          action.run();
        };
    if (status == CLEvent.COMPLETE && !gates.everFailed()) {
      last.run();
    } else {
      // The marker then proves nothing. This blocks, as only user code may.
      UserCode.execute(
          () -> {
            OpenCL.clFinish(queue);
            last.run();
          });
    }
  }
}
