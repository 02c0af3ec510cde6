package org.jocl;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static org.jocl.CL.*;

import org.jspecify.annotations.NullMarked;

/** The bytes that a transfer touches: slices of rows, from {@code start} to {@code end}. */
@NullMarked
record Box(
    long start, long end, long rowBytes, long rows, long slices, long rowPitch, long slicePitch) {
  private static final long[] CORNER = {0, 0, 0};

  static Box of(long bytes) {
    return new Box(0, Failure.unsigned(bytes), bytes, 1, 1, bytes, bytes);
  }

  static Box of(long[] region, long elementBytes, long rowPitch, long slicePitch) {
    return of(CORNER, region, elementBytes, rowPitch, slicePitch);
  }

  /** As OpenCL lays out a rectangle, where a pitch of 0 means no gaps. */
  static Box of(long[] origin, long[] region, long elementBytes, long rowPitch, long slicePitch) {
    if (region[0] <= 0 || region[1] <= 0 || region[2] <= 0) {
      throw Failure.of(CL_INVALID_VALUE);
    }
    try {
      long rowBytes = multiplyExact(region[0], elementBytes);
      long row = Failure.unsigned(rowPitch) == 0 ? rowBytes : rowPitch;
      long sliceBytes = multiplyExact(row, region[1]);
      long slice = Failure.unsigned(slicePitch) == 0 ? sliceBytes : slicePitch;
      if (row < rowBytes || (slice < sliceBytes && region[2] > 1)) {
        throw Failure.of(CL_INVALID_VALUE);
      }
      long start = offset(origin[0], origin[1], origin[2], row, slice);
      long end = addExact(start, offset(rowBytes, region[1] - 1, region[2] - 1, row, slice));
      return new Box(start, end, rowBytes, region[1], region[2], row, slice);
    } catch (ArithmeticException e) {
      throw Failure.because(CL_INVALID_VALUE, "the region is larger than any memory");
    }
  }

  private static long offset(long x, long y, long z, long rowPitch, long slicePitch) {
    return addExact(x, addExact(multiplyExact(y, rowPitch), multiplyExact(z, slicePitch)));
  }

  interface Run {
    void visit(long offset, long bytes);
  }

  /** Visits the bytes, and none of the gaps, which may be another thread's. */
  void forEachRun(Run run) {
    if (end - start == rowBytes * rows * slices) {
      run.visit(start, end - start);
      return;
    }
    for (long slice = 0; slice < slices; slice++) {
      for (long row = 0; row < rows; row++) {
        run.visit(start + slice * slicePitch + row * rowPitch, rowBytes);
      }
    }
  }
}
