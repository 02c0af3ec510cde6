package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.NullMarked;

/**
 * What the program's user events may do to other commands: hold them back, or cancel them.
 *
 * <p>PoCL goes on using the event of a command that it has cancelled, at any later time. So there
 * each command that may be cancelled leaves its event with {@link Loans}, and a failed one stays.
 */
@NullMarked
final class UserEvents {
  private static final AtomicInteger UNSET = new AtomicInteger();

  private static volatile boolean anyOnPocl;
  private static volatile boolean anyFailed;

  private UserEvents() {}

  static cl_event create(Call call, long context) {
    if (!anyOnPocl && Queries.isPocl(context)) {
      anyOnPocl = true;
    }
    Tether.expectUserEvents();
    long address = OpenCL.clCreateUserEvent(context, call.statusOut());
    cl_event event = call.created(new cl_event(), Kind.EVENT, address);
    UNSET.incrementAndGet();
    return event;
  }

  /** Returns the driver's status. */
  static int set(long event, int outcome) {
    if (outcome < CL_COMPLETE) {
      anyFailed = true;
    }
    int status = OpenCL.clSetUserEventStatus(event, outcome);
    if (status == CL_SUCCESS) {
      // The event may have been made by cleat.cl.
      UNSET.updateAndGet(count -> Math.max(0, count - 1));
    }
    return status;
  }

  static boolean anyUnset() {
    return UNSET.get() > 0;
  }

  /** Whether a command that is enqueued now needs a reference to its event. */
  static boolean endangerCommands() {
    return anyOnPocl && anyUnset();
  }

  /** Whether this layer may give up its reference to an event that has ended with that status. */
  static boolean allowRelease(int status) {
    return status >= CL_COMPLETE || !(anyOnPocl && anyFailed);
  }
}
