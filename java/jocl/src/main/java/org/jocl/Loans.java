package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/**
 * Keeps the host memory of pending commands alive. Later calls poll the commands' events, which
 * takes no thread, and sees a failed command even where a driver makes no callback for it.
 */
@NullMarked
final class Loans {
  /** How many unfinished commands one poll looks past. Each goes to the back, so all get a turn. */
  private static final int MAX_PASSED = 8;

  private record Loan(long event, List<Pointer> memory) {}

  private static final Deque<Loan> PENDING = new ArrayDeque<>();
  private static volatile boolean anyPending;

  private Loans() {}

  /** Takes over a reference to the event. The caller has a use of each pointer's resource. */
  static void add(long event, List<Pointer> memory) {
    poll(2);
    memory.forEach(Loans::borrow);
    put(new Loan(event, memory));
  }

  /** Lets go of the memory of commands that have ended. */
  static void collect() {
    poll(MAX_PASSED);
  }

  static void borrow(Pointer pointer) {
    if (pointer.resource != null) {
      pointer.resource.acquire();
    }
  }

  static void giveBack(Pointer pointer) {
    if (pointer.resource != null) {
      pointer.resource.drop();
    }
  }

  private static void put(Loan loan) {
    synchronized (PENDING) {
      PENDING.add(loan);
      anyPending = true;
    }
  }

  private static void poll(int maxPassed) {
    for (int passed = 0; anyPending && passed < maxPassed; ) {
      Loan loan;
      boolean alone;
      synchronized (PENDING) {
        loan = PENDING.poll();
        alone = PENDING.isEmpty();
        anyPending = !alone;
      }
      if (loan == null) {
        return;
      }
      if (Queries.integer(Shortcuts.EVENT, loan.event, CL_EVENT_COMMAND_EXECUTION_STATUS)
          > CL_COMPLETE) {
        put(loan);
        passed = alone ? maxPassed : passed + 1;
      } else {
        OpenCL.clReleaseEvent(loan.event);
        loan.memory.forEach(Loans::giveBack);
      }
    }
  }
}
