package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The host's end of a read or a write. The driver uses memory off the heap in place. It gets a copy
 * of an array, so that the collector never waits for a device.
 */
@NullMarked
final class Transfer {
  /** Below this a second copy costs less than a second command. */
  private static final long MIN_MAPPED_BYTES = 128 << 10;

  

  private final Call call;
  private final @Nullable Pointer host;
  private final boolean reading;
  private @Nullable Box staged;
  private long staging;

  /** {@code reading} is from the device. */
  Transfer(Call call, @Nullable Pointer host, boolean reading, boolean blocking) {
    if (!blocking && Objects.requireNonNull(host, "the pointer is null").isOnHeap()) {
      throw new IllegalArgumentException(
          "Non-blocking "
              + (reading ? "read" : "write")
              + " operations may only be performed using pointers to direct buffers");
    }
    this.call = call;
    this.host = host;
    this.reading = reading;
  }

  

  /**
   * Does a large transfer of an array with one copy, where staging would take two. Returns false if
   * the plain way is left to do it, or to find the error.
   */
  boolean byShortcut(long queue, long buffer, long offset, long bytes, int waitCount, long waits) {
    if (bytes < MIN_MAPPED_BYTES
        || host == null
        || host.array == null
        
        || !Queries.sharesMemory(Queries.word(Shortcuts.QUEUE, queue, CL_QUEUE_DEVICE))) {
      return false;
    }
    HostMemory.require(host, bytes, CL_INVALID_VALUE);
    long access = reading ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    call.watchCommand();
    long mapped = OpenCL.clEnqueueMapBuffer(queue, buffer, 1, access, offset, bytes, waitCount, waits, call.eventOut(null), call.slot());
    if (mapped == 0) {
      return false;
    }
    call.checkCommandRan();
    if (reading) {
      HostMemory.store(call, mapped, host, 0, bytes);
    } else {
      HostMemory.load(call, host, 0, mapped, bytes);
    }
    // After a write, another queue may use the buffer as soon as this returns.
    long unmapped = reading ? 0 : call.slot();
    Failure.check(OpenCL.clEnqueueUnmapMemObject(queue, buffer, mapped, 0, 0, unmapped));
    if (reading) {
      Failure.check(OpenCL.clFlush(queue));
      return true;
    }
    int status = OpenCL.clWaitForEvents(1, unmapped);
    OpenCL.clReleaseEvent(call.getWord(unmapped, 0));
    Failure.check(status);
    return true;
  }

  /** The address to give the driver, which will touch that box. */
  long address(Box box) {
    Pointer pointer = HostMemory.require(host, box.end(), CL_INVALID_VALUE);
    if (reading) {
      HostMemory.requireWritable(pointer, CL_INVALID_VALUE);
    }
    if (!pointer.isOnHeap()) {
      return call.lend(pointer);
    }
    if (reading && pointer.array == null) {
      throw Failure.because(CL_INVALID_VALUE, "a device's bytes cannot be read into handles");
    }
    staged = box;
    staging = call.stage(box.end());
    if (reading) {
      call.watchCommand();
    } else {
      box.forEachRun((at, bytes) -> HostMemory.load(call, pointer, at, staging + at, bytes));
    }
    return staging;
  }

  /** Takes the driver's status, and returns it. */
  int finish(int status) {
    Pointer pointer = host;
    if (reading && status == CL_SUCCESS && staged != null && pointer != null) {
      call.checkCommandRan();
      staged.forEachRun((at, bytes) -> HostMemory.store(call, staging + at, pointer, at, bytes));
    }
    return status;
  }
}
