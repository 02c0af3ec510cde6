package cleat.text;

import cleat.internal.opencl.Memory;

/** Passes the C library's batches of matches on to a visitor. */
final class Receiver {
  private static final int MATCH_LONGS = 3;
  private static final int MAX_BATCH_MATCHES = 1024;

  private final MatchVisitor visitor;
  private long[] batch = {};
  private boolean ended;

  Receiver(MatchVisitor visitor) {
    this.visitor = visitor;
  }

  /** Whether the visitor has asked for no more. */
  boolean hasEnded() {
    return ended;
  }

  /** The glue calls this with an array of cleat_match. Returns true for more. */
  boolean receive(long matches, long count) {
    for (long done = 0; done < count; done += MAX_BATCH_MATCHES) {
      int longs = MATCH_LONGS * (int) Math.min(count - done, MAX_BATCH_MATCHES);
      if (batch.length < longs) {
        batch = new long[longs];
      }
      Memory.copyToArray(
          matches + done * MATCH_LONGS * Long.BYTES, batch, 0, (long) longs * Long.BYTES);
      for (int at = 0; at < longs; at += MATCH_LONGS) {
        if (!visitor.visit(batch[at], batch[at + 1], (int) batch[at + 2])) {
          ended = true;
          return false;
        }
      }
    }
    return true;
  }
}
