package org.jocl;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Lets several commands pass for one, by keeping other threads' commands from between them.
 *
 * <p>A claim is staked, the queue runs dry, and only then are others kept waiting: so never for a
 * command that one of them has yet to let through. Until then any other call voids the claim. That
 * call takes its use of the queue before it looks for a claim, and the claimant counts the uses
 * after it has staked one, so one of the two sees the other.
 */
@NullMarked
final class QueueClaim {
  private volatile @Nullable Object stake;

  /** For every call that has taken a use of the queue. */
  void pass() {
    if (stake != null) {
      synchronized (this) {
        stake = null;
      }
    }
  }

  /** Returns what {@code commands} does; or false, without it, if the queue is in other use. */
  boolean runAlone(Resource queue, Runnable runDry, BooleanSupplier commands) {
    Object mine = new Object();
    stake = mine;
    if (queue.hasOtherUses()) {
      return false;
    }
    runDry.run();
    synchronized (this) {
      return mine.equals(stake) && commands.getAsBoolean();
    }
  }
}
