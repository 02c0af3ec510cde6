package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;

import java.util.*;
import org.junit.jupiter.api.*;
import programs.*;

/** Gives a test the device, with exceptions on. */
abstract class OnDevice {
  private static Session shared;

  Session s;

  @BeforeEach
  void openDevice() {
    try {
      shared = shared != null ? shared : new Session();
    } catch (NoSuchElementException none) {
      Assumptions.assumeTrue("true".equals(System.getenv("CI")), none.getMessage());
      throw none;
    }
    s = shared;
    setExceptionsEnabled(true);
  }

  static void assertFails(int status, Runnable call) {
    assertThatExceptionOfType(CLException.class)
        .isThrownBy(call::run)
        .withMessageStartingWith(stringFor_errorCode(status))
        .matches(e -> e.getStatus() == status);
  }

  /** Skips the rest of a test on Intel's CPU runtime. */
  void assumeNotIntel(String because) {
    Assumptions.assumeFalse(
        Queries.isOfIntelCpu(s.queue.nativePointer), "Intel's CPU runtime " + because);
  }

  int read(cl_mem from, long offset, long bytes, Pointer to) {
    return clEnqueueReadBuffer(s.queue, from, true, offset, bytes, to, 0, null, null);
  }

  int write(cl_mem to, long offset, long bytes, Pointer from) {
    return clEnqueueWriteBuffer(s.queue, to, true, offset, bytes, from, 0, null, null);
  }

  int launch(cl_kernel kernel) {
    return clEnqueueNDRangeKernel(s.queue, kernel, 1, null, new long[] {4}, null, 0, null, null);
  }

  /** Holds back the queue until the result is completed. */
  cl_event gate() {
    cl_event gate = clCreateUserEvent(s.context, null);
    clEnqueueBarrierWithWaitList(s.queue, 1, new cl_event[] {gate}, null);
    return gate;
  }
}
