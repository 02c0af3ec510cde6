package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.RawEvent;
import cleat.internal.opencl.UserCode;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * The raw sub-buffers of one buffer on NVIDIA's driver, which crashes in two ways: when it makes or
 * frees one while another thread submits a command on the same memory, and when it frees one before
 * a younger one that overlaps it. Later releases of PoCL share the first fault.
 *
 * <p>So each is made while the context is still, and serves every later request for its range. All
 * are freed together, youngest first, once nothing can use the memory any more.
 */
final class SubBuffers {
  /** What {@code clCreateSubBuffer} is given. */
  record Part(long parent, long offset, long bytes, long flags) {}

  private static final long STEP_NANOS = 100_000;

  /** Commands that take longer than this leave the driver's threads idle nearly all the time. */
  private static final long PATIENCE_NANOS = 20_000_000;

  private final Gates gates;
  private final LastUse allQueues;
  private final Map<Part, Long> made = new LinkedHashMap<>();

  /** The buffer, its sub-buffers, and the images on any of them. */
  private final AtomicInteger users = new AtomicInteger(1);

  SubBuffers(CLContext context) {
    gates = context.gates;
    allQueues = context.allQueues;
  }

  /** Returns a new reference. The caller holds the parent open. */
  synchronized long take(Part part, LongSupplier create) {
    long memory = made.computeIfAbsent(part, unused -> gates.alone(() -> whenStill(create)));
    Errors.check(OpenCL.clRetainMemObject(memory), "retaining a sub-buffer");
    return memory;
  }

  /** The driver's own threads submit the commands that it has held back, so this outwaits them. */
  private long whenStill(LongSupplier create) {
    List<Backlog> backlogs = allQueues.backlogs();
    List<RawEvent> markers =
        backlogs.stream().map(Backlog::markEnd).filter(Objects::nonNull).toList();
    BooleanSupplier allSubmitted =
        () -> markers.size() == backlogs.size() && markers.stream().allMatch(CLEvent::isSubmitted);
    try {
      long start = System.nanoTime();
      for (int calm = 0; calm < 2 && !allSubmitted.getAsBoolean(); ) {
        if (System.nanoTime() - start > PATIENCE_NANOS) {
          break;
        }
        LockSupport.parkNanos(STEP_NANOS);
        calm = gates.onlyHostCanUnblock() ? calm + 1 : 0;
      }
      return create.getAsLong();
    } finally {
      markers.forEach(RawEvent::release);
    }
  }

  void acquire() {
    users.incrementAndGet();
  }

  void release() {
    if (users.decrementAndGet() == 0 && !made.isEmpty()) {
      allQueues.afterCommands(this::free);
    }
  }

  private void free() {
    if (overlap()) {
      // On the thread of the callbacks, so that each release has returned before the next starts.
      UserCode.execute(() -> freeInTurn(new ArrayDeque<>(made.values())));
    } else {
      made.values().forEach(OpenCL::clReleaseMemObject);
    }
  }

  private boolean overlap() {
    List<Part> parts =
        made.keySet().stream().sorted(Comparator.comparingLong(Part::offset)).toList();
    for (int i = 1; i < parts.size(); i++) {
      if (parts.get(i - 1).offset + parts.get(i - 1).bytes > parts.get(i).offset) {
        return true;
      }
    }
    return false;
  }

  /** A command keeps its references for a while after it has ended, so each waits for the last. */
  private static void freeInTurn(Deque<Long> rest) {
    long youngest = rest.removeLast();
    if (!rest.isEmpty()) {
      // If the driver refuses, a leak is the lesser harm.
      CLMemory.whenFreed(youngest, () -> freeInTurn(rest));
    }
    OpenCL.clReleaseMemObject(youngest);
  }
}
