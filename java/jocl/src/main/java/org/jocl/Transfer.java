package org.jocl;

import static org.jocl.CL.*;

import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The host's end of a read or a write. The driver uses memory off the heap in place. It gets a copy
 * of an array, so that the collector never waits for a device.
 */
@NullMarked
final class Transfer {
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

  /** The address to give the driver, which will touch that box. */
  long address(Box box) {
    Pointer pointer = HostMemory.require(host, box.end(), CL_INVALID_VALUE);
    if (reading) {
      HostMemory.requireWritable(pointer, CL_INVALID_VALUE);
    } else {
      call.mayReturnEarly();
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
