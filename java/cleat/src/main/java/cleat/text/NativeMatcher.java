package cleat.text;

import org.jspecify.annotations.Nullable;

/**
 * cleat/match.h, on raw handles and addresses. A failure is an exception. A search delivers to its
 * receiver; without one it counts, and returns the total. {@code perWord} may be 0.
 */
final class NativeMatcher {
  static final int WHOLE_WORDS = 2;
  static final int WHOLE_LINES = 4;

  private NativeMatcher() {}

  static native long compile(long words, boolean ignoreCase);

  static native long load(long saved, long bytes);

  /** Returns the size, and writes unless {@code to} is 0. */
  static native long save(long matcher, long to, long capacity);

  static native void free(long matcher);

  static native int wordCount(long matcher);

  /**
   * Returns the words' bytes in all. Unless {@code bytes} is 0, fills a column but for offset 0.
   */
  static native long copyWords(long matcher, long bytes, long offsets);

  /** Writes an int for each word: the chars of the UTF-8 characters that start within it. */
  static native void measureInChars(long matcher, long to);

  static native long searchMemory(
      long engine,
      long matcher,
      int mode,
      int flags,
      long text,
      long bytes,
      @Nullable Receiver receiver,
      long perWord,
      byte[] report);

  static native long searchBuffer(
      long engine,
      long matcher,
      int mode,
      int flags,
      long text,
      long bytes,
      @Nullable Receiver receiver,
      long perWord,
      byte[] report);

  static native long searchToBuffer(
      long engine,
      long matcher,
      int mode,
      int flags,
      long text,
      long bytes,
      long matches,
      long matchBytes,
      byte[] report);

  static native void markRows(
      long engine, long matcher, int flags, long rows, long holds, byte[] report);

  /** How much of a stream the engine needs at once for its full speed. */
  static native long bestPieceBytes(long engine);

  static native long openStream(
      long engine, long matcher, int mode, int flags, boolean delivers, long perWord);

  static native void feedStream(
      long stream, long piece, long bytes, @Nullable Receiver receiver, byte[] report);

  static native long finishStream(long stream, @Nullable Receiver receiver, byte[] report);

  static native void closeStream(long stream);
}
