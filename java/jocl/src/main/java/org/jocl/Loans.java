package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the host memory, functions and events of pending commands alive. Later calls poll the
 * commands' events, which takes no thread, and sees a failed command even where a driver makes no
 * callback for it.
 */
@NullMarked
final class Loans {
  /** How many unfinished commands one poll looks past. Each goes to the back, so all get a turn. */
  private static final int MAX_PASSED = 8;

  private record Loan(Resource event, List<Pointer> memory, long function) {}

  private static final Deque<Loan> PENDING = new ArrayDeque<>();
  private static volatile boolean anyPending;

  private Loans() {}

  /**
   * Takes over the event, unless the program has been {@code given} it, and the token of the
   * command's function, or 0. The caller has a use of each pointer's resource.
   */
  static void add(long event, @Nullable Resource given, List<Pointer> memory, long function) {
    poll(2);
    memory.forEach(Loans::borrow);
    // A use is the second choice, as it keeps the program's handle good beyond its release.
    Resource kept =
        given != null && OpenCL.clRetainEvent(event) != CL_SUCCESS && given.acquire()
            ? given
            : Resource.own(Kind.EVENT, event);
    put(new Loan(kept, memory, function));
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
      int status = Queries.progress(loan.event.address);
      if (status > CL_COMPLETE) {
        put(loan);
        passed = alone ? maxPassed : passed + 1;
      } else {
        end(loan, status);
      }
    }
  }

  private static void end(Loan loan, int status) {
    if (UserEvents.allowRelease(status)) {
      loan.event.drop();
    }
    loan.memory.forEach(Loans::giveBack);
    if (loan.function != 0) {
      Callbacks.cancel(loan.function);
    }
  }
}
