package cleat.text;

import cleat.cl.CLBuffer;
import cleat.internal.LastChoice;
import cleat.internal.Uses;
import cleat.internal.opencl.Memory;
import cleat.mem.ByteArray;
import org.jspecify.annotations.Nullable;

/**
 * One call's question, on raw handles that {@code uses} holds. Each search returns the total if
 * there is no receiver.
 *
 * @param perWord the address of a count for each word, or 0
 */
record Query(
    Uses uses,
    long engine,
    long matcher,
    int mode,
    int flags,
    @Nullable Receiver receiver,
    long perWord) {
  /** A text that has no address, and is copied a piece at a time. */
  interface Pieces<X extends Exception> {
    /** Copies some of what is left, perhaps nothing. Returns how many bytes, or -1 at the end. */
    int next(long to, int capacity) throws X;
  }

  /** A text of this size is searched in one piece; a piece is never smaller. */
  private static final int SMALL_BYTES = 128 << 10;

  static final long UNKNOWN_SIZE = Long.MAX_VALUE;

  private long search(long text, long bytes) {
    return NativeMatcher.searchMemory(
        engine, matcher, mode, flags, text, bytes, receiver, perWord, LastChoice.report());
  }

  long search(ByteArray text) {
    return search(uses.read(text), text.length());
  }

  long search(CLBuffer text) {
    return NativeMatcher.searchBuffer(
        engine,
        matcher,
        mode,
        flags,
        buffer(text),
        text.byteSize(),
        receiver,
        perWord,
        LastChoice.report());
  }

  long searchInto(CLBuffer text, CLBuffer matches) {
    return NativeMatcher.searchToBuffer(
        engine,
        matcher,
        mode,
        flags,
        buffer(text),
        text.byteSize(),
        buffer(matches),
        matches.byteSize(),
        LastChoice.report());
  }

  private long buffer(CLBuffer buffer) {
    long memory = uses.add(buffer);
    if (engine == 0) {
      throw new IllegalStateException(
          "a CLBuffer is searched on its own queue: use matcher.on(Engine.wrap(queue))");
    }
    return memory;
  }

  /** Writes a byte for each row, and returns no total. */
  long markRows(StringTable rows, long holds) {
    NativeMatcher.markRows(engine, matcher, flags, rows.use(uses), holds, LastChoice.report());
    return 0;
  }

  /** A text whose {@code mostBytes} fit one piece must come in one. */
  <X extends Exception> long search(Pieces<X> text, long mostBytes) throws X {
    long best = mostBytes <= SMALL_BYTES ? SMALL_BYTES : NativeMatcher.bestPieceBytes(engine);
    int capacity = (int) Math.min(mostBytes, best);
    long piece = Memory.allocate(capacity);
    try {
      return mostBytes <= best
          ? search(piece, Math.max(0, text.next(piece, capacity)))
          : stream(text, piece, capacity);
    } finally {
      Memory.free(piece);
    }
  }

  private <X extends Exception> long stream(Pieces<X> text, long piece, int capacity) throws X {
    long stream = NativeMatcher.openStream(engine, matcher, mode, flags, receiver != null, perWord);
    try {
      for (int bytes;
          (receiver == null || !receiver.hasEnded())
              && (bytes = text.next(piece, capacity)) >= 0; ) {
        NativeMatcher.feedStream(stream, piece, bytes, receiver, LastChoice.report());
      }
      return NativeMatcher.finishStream(stream, receiver, LastChoice.report());
    } finally {
      NativeMatcher.closeStream(stream);
    }
  }
}
