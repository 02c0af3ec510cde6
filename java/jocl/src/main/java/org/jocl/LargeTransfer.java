package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Core;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * A blocking transfer between a buffer and a large array, without the cost of staging it whole. It
 * takes several commands, so it serves only where that cannot show: the caller wants no event, has
 * the queue alone, and has no user event by which to tell when the commands were enqueued.
 */
@NullMarked
record LargeTransfer(
    Call call, long buffer, long offset, long bytes, Pointer host, boolean reading) {
  /** Below this a second copy costs less than a second command. */
  private static final long MIN_MAPPED_BYTES = 512 << 10;

  /** Below this there are too few pieces to overlap. */
  private static final long MIN_PIPED_BYTES = 4 << 20;

  static boolean suits(@Nullable Pointer host, long bytes, @Nullable cl_event event) {
    return bytes >= MIN_MAPPED_BYTES
        && event == null
        && host != null
        && host.array != null
        && bytes <= host.remainingBytes()
        && !UserEvents.anyUnset();
  }

  /** Returns false if it is left to a plain {@link Transfer} to do this, or to find the error. */
  boolean run(Resource queue, int waitCount, long waits) {
    boolean maps =
        Queries.sharesMemory(Queries.word(Shortcuts.QUEUE, queue.address, CL_QUEUE_DEVICE));
    return (maps || canPipe())
        && (waitCount == 0) == (waits == 0)
        && bytes <= Queries.word(Shortcuts.MEMORY, buffer, CL_MEM_SIZE) - offset
        && Queries.isInOrder(queue.address)
        && queue
            .claim()
            .runAlone(
                queue,
                () -> awaitTurn(queue.address, waitCount, waits),
                () -> maps ? map(queue.address) : pipe(queue));
  }

  private static void awaitTurn(long queue, int waitCount, long waits) {
    Failure.check(OpenCL.clFinish(queue));
    if (waitCount != 0) {
      Failure.check(OpenCL.clWaitForEvents(waitCount, waits));
    }
  }

  private boolean map(long queue) {
    long access = reading ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    long unmapped = call.slot();
    long mapped =
        OpenCL.clEnqueueMapBuffer(queue, buffer, 1, access, offset, bytes, 0, 0, 0, call.slot());
    if (mapped == 0) {
      return false;
    }
    if (reading) {
      HostMemory.store(call, mapped, host, 0, bytes);
    } else {
      HostMemory.load(call, host, 0, mapped, bytes);
    }
    // Another queue may use the buffer as soon as this returns.
    Failure.check(OpenCL.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, 0, unmapped));
    int status = OpenCL.clWaitForEvents(1, unmapped);
    OpenCL.clReleaseEvent(call.getWord(unmapped, 0));
    // The program has no event in a wait list that could have failed.
    Failure.check(
        status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? CL_OUT_OF_RESOURCES : status);
    return true;
  }

  private Object array() {
    return Objects.requireNonNull(host.array);
  }

  private boolean canPipe() {
    return bytes >= MIN_PIPED_BYTES
        && (bytes | host.byteOffset) % Memory.elementBytes(array()) == 0;
  }

  /** Through the runtime's pinned memory, in pieces, as the device copies the ones before. */
  private boolean pipe(Resource queue) {
    int size = Memory.elementBytes(array());
    try {
      Core.transfer(
          queue.engine(),
          queue.address,
          buffer,
          offset,
          array(),
          Memory.type(array()),
          (int) (host.byteOffset / size),
          (int) (bytes / size),
          !reading);
      return true;
    } catch (cleat.cl.CLException | IllegalArgumentException | UnsupportedOperationException e) {
      return false;
    }
  }
}
