package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.Scratch;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The part of a queue that its {@link Lifetime} and pending work may hold. */
final class QueueState {
  private record Failure(String message, int status) {}

  final Backlog backlog;

  private final long context;
  private final long device;

  /** The first of a command that has no event, until {@code finish} has told of it. */
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  /** The events of Cleat's own jobs whose callers have none, oldest first. */
  private final Queue<RawEvent> jobs = new ArrayDeque<>();

  private long side;
  private long spareByte;

  QueueState(CLContext owner, long queue, long device) {
    backlog = new Backlog(owner.gates, queue);
    if (owner.keepsSubBuffers) {
      owner.allQueues.usedOn(backlog);
    }
    context = owner.address;
    this.device = device;
  }

  /** For a command that the driver has refused where nobody could be told. */
  void noteRefusal(int status, String action) {
    failure.compareAndSet(
        null, new Failure(action + " failed: " + Errors.describe(status), status));
  }

  /** For a failed command whose caller has no event. */
  void noteFailure(RawEvent event) {
    RuntimeException cause = event.cause;
    String message =
        cause != null
            ? "a command has failed: " + cause.getMessage()
            : "a command has failed, or was cancelled because a user event before it failed";
    failure.compareAndSet(null, new Failure(message, Errors.FAILED_EVENT));
  }

  /** Has a failure of this job noted, since a driver need tell of it through the event alone. */
  synchronized void follow(RawEvent job) {
    jobs.add(job.hold());
    noteEndedJobs();
  }

  private synchronized void noteEndedJobs() {
    for (RawEvent job; (job = jobs.peek()) != null; ) {
      int status = job.status();
      if (status > CLEvent.COMPLETE) {
        return;
      }
      if (status < 0) {
        noteFailure(job);
      }
      jobs.remove().release();
    }
  }

  /** Throws, once, what has been noted. */
  void tellFailure() {
    noteEndedJobs();
    Failure first = failure.get() == null ? null : failure.getAndSet(null);
    if (first != null) {
      throw new CLException(first.message, first.status);
    }
  }

  /** A private queue on the same device, whose commands never wait for the host. */
  synchronized long sideQueue() {
    if (side == 0) {
      side = createPlain(context, device);
    }
    return side;
  }

  /** A buffer that nothing reads. */
  synchronized long spareByte() {
    if (spareByte == 0) {
      try (Scratch scratch = Scratch.open()) {
        long status = scratch.word(0);
        spareByte = OpenCL.clCreateBuffer(context, 0, 1, 0, status);
        Errors.check(scratch.getInt(status), "creating a buffer");
      }
    }
    return spareByte;
  }

  static long createPlain(long context, long device) {
    try (Scratch scratch = Scratch.open()) {
      long status = scratch.word(0);
      long queue = OpenCL.clCreateCommandQueue(context, device, 0, status);
      Errors.check(scratch.getInt(status), "creating a queue");
      return queue;
    }
  }

  Lifetime lifetime(CLContext owner, long address) {
    KernelLocks kernelLocks = owner.kernelLocks;
    return Lifetime.ofArgument(
        owner,
        address,
        "the queue",
        queue -> {
          kernelLocks.passThrough();
          free();
          backlog.release();
        });
  }

  private synchronized void free() {
    jobs.forEach(RawEvent::release);
    jobs.clear();
    if (spareByte != 0) {
      OpenCL.clReleaseMemObject(spareByte);
    }
    if (side != 0) {
      OpenCL.clReleaseCommandQueue(side);
    }
  }
}
