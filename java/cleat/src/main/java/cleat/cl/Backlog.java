package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.UserCode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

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
    if (holders.decrementAndGet() > 0) {
      return;
    }
    if (isFollowed) {
      afterMarker(this::end);
    } else {
      end();
    }
  }

  private void end() {
    OpenCL.clReleaseCommandQueue(queue);
    ended.complete(null);
  }

  /** For a holder. Other queues, and callers who only poll, rely on commands being under way. */
  void flush() {
    Retries.of(() -> OpenCL.clFlush(queue));
  }

  /** Whether the queue has been released, and all of its commands have ended. */
  boolean hasEnded() {
    return ended.isDone();
  }

  /** Runs {@code action} after every command so far. */
  void afterAll(Runnable action) {
    if (hold()) {
      afterMarker(
          () -> {
            release();
            action.run();
          });
    } else {
      var unused = ended.thenRun(() -> UserCode.runGuarded(action));
    }
  }

  /** The event of a new marker, for the caller to release; null if the queue takes none. */
  @Nullable RawEvent markEnd() {
    if (!hold()) {
      return null;
    }
    RawEvent marker = enqueueMarker();
    release();
    return marker;
  }

  /** The raw queue must last until {@code action} runs. */
  private void afterMarker(Runnable action) {
    RawEvent marker = enqueueMarker();
    if (marker == null) {
      afterFinish(action);
      return;
    }
    if (endsSoon(marker)) {
      onMarker(marker.status(), action);
    } else {
      gates.watch(marker, CLEvent.COMPLETE, status -> onMarker(status, action));
    }
    marker.release();
  }

  private @Nullable RawEvent enqueueMarker() {
    gates.enter();
    try (Scratch scratch = Scratch.open()) {
      long eventOut = scratch.word(0);
      if (OpenCL.clEnqueueMarkerWithWaitList(queue, 0, 0, eventOut) != 0) {
        return null;
      }
      RawEvent marker = gates.adopt(scratch.getLong(eventOut));
      gates.hold(marker, null);
      flush();
      return marker;
    } finally {
      gates.leave();
    }
  }

  private boolean endsSoon(RawEvent marker) {
    long start = System.nanoTime();
    while (marker.status() > CLEvent.COMPLETE) {
      if (gates.anyUnset() || System.nanoTime() - start > PATIENCE_NANOS) {
        return false;
      }
      Thread.onSpinWait();
    }
    return true;
  }

  private void onMarker(int status, Runnable action) {
    if (status == CLEvent.COMPLETE && !gates.everFailed()) {
      action.run();
    } else {
      afterFinish(action);
    }
  }

  /** For when a marker proves nothing. This blocks, as only user code may. */
  private void afterFinish(Runnable action) {
    UserCode.execute(
        () -> {
          Retries.of(() -> OpenCL.clFinish(queue));
          action.run();
        });
  }
}
