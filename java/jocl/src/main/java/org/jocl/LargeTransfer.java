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
 * takes several commands, so it serves only a caller who wants no event.
 */
@NullMarked
record LargeTransfer(
    Call call, long buffer, long offset, long bytes, Pointer host, boolean reading) {
  /** Below this a second copy costs less than a second command. */
  private static final long MIN_MAPPED_BYTES = 128 << 10;

  /** Below this there are too few pieces to overlap. */
  private static final long MIN_PIPED_BYTES = 4 << 20;

  static boolean suits(@Nullable Pointer host, long bytes) {
    return bytes >= MIN_MAPPED_BYTES
        && host != null
        && host.array != null
        && bytes <= host.remainingBytes();
  }

  /** Returns false if it is left to a plain {@link Transfer} to do this, or to find the error. */
  boolean run(cl_command_queue handle, int waitCount, long waits) {
    Resource queue = call.use(handle, Kind.QUEUE);
    return Queries.sharesMemory(Queries.word(Shortcuts.QUEUE, queue.address, CL_QUEUE_DEVICE))
        ? map(queue.address, waitCount, waits)
        : pipe(queue, waitCount, waits);
  }

  private boolean map(long queue, int waitCount, long waits) {
    long access = reading ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    call.watchCommand();
    long mapped =
        OpenCL.clEnqueueMapBuffer(
            queue,
            buffer,
            1,
            access,
            offset,
            bytes,
            waitCount,
            waits,
            call.eventOut(null),
            call.slot());
    if (mapped == 0) {
      return false;
    }
    call.checkCommandRan();
    if (reading) {
      HostMemory.store(call, mapped, host, 0, bytes);
      Failure.check(OpenCL.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, 0, 0));
      Failure.check(OpenCL.clFlush(queue));
      return true;
    }
    HostMemory.load(call, host, 0, mapped, bytes);
    // Another queue may use the buffer as soon as this returns.
    long unmapped = call.slot();
    Failure.check(OpenCL.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, 0, unmapped));
    int status = OpenCL.clWaitForEvents(1, unmapped);
    OpenCL.clReleaseEvent(call.getWord(unmapped, 0));
    Failure.check(status);
    return true;
  }

  /** Through the runtime's pinned memory, in pieces, as the device copies the ones before. */
  boolean pipe(Resource queue, int waitCount, long waits) {
    Object array = Objects.requireNonNull(host.array);
    int size = Memory.elementBytes(array);
    if (bytes < MIN_PIPED_BYTES
        || (bytes | host.byteOffset) % size != 0
        || !Queries.isInOrder(queue.address)) {
      return false;
    }
    if ((waitCount != 0 || waits != 0) && OpenCL.clWaitForEvents(waitCount, waits) != CL_SUCCESS) {
      return false;
    }
    try {
      Core.transfer(
          queue.engine(),
          queue.address,
          buffer,
          offset,
          array,
          Memory.type(array),
          (int) (host.byteOffset / size),
          (int) (bytes / size),
          !reading);
      return true;
    } catch (cleat.cl.CLException | IllegalArgumentException | UnsupportedOperationException e) {
      return false;
    }
  }
}
