package cleat.text;

import cleat.internal.Handle;
import cleat.internal.NativeLibrary;
import cleat.internal.Span;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import cleat.mem.ByteArray;
import cleat.mem.LongArray;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The C matcher that a {@link WordMatcher} and its views share. It closes when unreachable. */
final class Dictionary {
  final int wordCount;

  private final Handle handle;
  private final Cleaner.Cleanable closer;
  private volatile int @Nullable [] wordChars;

  private Dictionary(long matcher) {
    wordCount = NativeMatcher.wordCount(matcher);
    handle = new Handle(matcher, "the matcher", NativeMatcher::free);
    closer = handle.closeWith(this);
  }

  static Dictionary compile(StringTable words, boolean ignoreCase) {
    long table = Objects.requireNonNull(words, "the words are null").acquire();
    try {
      return new Dictionary(NativeMatcher.compile(table, ignoreCase));
    } finally {
      words.release();
    }
  }

  static Dictionary load(byte[] saved) {
    NativeLibrary.require();
    try (Scratch scratch = Scratch.open()) {
      return new Dictionary(NativeMatcher.load(scratch.bytes(saved), saved.length));
    }
  }

  /** The C matcher, valid until {@link #release}. */
  long acquire() {
    try {
      return handle.acquire();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  void release() {
    handle.release();
  }

  byte[] save() {
    long matcher = acquire();
    try {
      return Results.saved(
          "the saved matcher", (to, room) -> NativeMatcher.save(matcher, to, room));
    } finally {
      release();
    }
  }

  StringTable copyWords() {
    long matcher = acquire();
    try {
      ByteArray bytes = ByteArray.allocate(NativeMatcher.copyWords(matcher, 0, 0));
      LongArray offsets = LongArray.allocate(wordCount + 1L);
      NativeMatcher.copyWords(matcher, Span.of(bytes).acquire(), Span.of(offsets).acquire());
      Span.of(bytes).release();
      Span.of(offsets).release();
      return StringTable.owning(bytes, offsets);
    } finally {
      release();
    }
  }

  /** Each word's length in chars. Threads that race compute the same. */
  int[] wordChars() {
    int[] chars = wordChars;
    if (chars == null) {
      long matcher = acquire();
      try (Scratch scratch = Scratch.open()) {
        long bytes = (long) Integer.BYTES * wordCount;
        long measured = scratch.allocate(bytes);
        NativeMatcher.measureInChars(matcher, measured);
        chars = new int[wordCount];
        Memory.copyToArray(measured, chars, 0, bytes);
        wordChars = chars;
      } finally {
        release();
      }
    }
    return chars;
  }

  void close() {
    handle.close();
    closer.clean();
  }
}
