package cleat.text;

import cleat.internal.Handle;
import cleat.internal.Uses;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import cleat.mem.ByteArray;
import cleat.mem.LongArray;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The C matcher that a {@link WordMatcher} and its views share. It closes when unreachable. */
final class Dictionary {
  final int wordCount;

  private final Handle handle;
  private volatile int @Nullable [] wordChars;

  private Dictionary(long matcher) {
    wordCount = NativeMatcher.wordCount(matcher);
    handle = new Handle(matcher, "the matcher", NativeMatcher::free).closeWith(this);
  }

  static Dictionary compile(StringTable words, boolean ignoreCase) {
    Objects.requireNonNull(words, "the words are null");
    try (Uses uses = new Uses()) {
      return new Dictionary(NativeMatcher.compile(words.use(uses), ignoreCase));
    }
  }

  static Dictionary load(byte[] saved) {
    return new Dictionary(NativeBytes.loaded(saved, NativeMatcher::load));
  }

  long use(Uses uses) {
    return uses.add(handle, this);
  }

  byte[] save() {
    try (Uses uses = new Uses()) {
      long matcher = use(uses);
      return NativeBytes.saved(
          "the saved matcher", (to, room) -> NativeMatcher.save(matcher, to, room));
    }
  }

  StringTable copyWords() {
    try (Uses uses = new Uses()) {
      long matcher = use(uses);
      ByteArray bytes = ByteArray.allocate(NativeMatcher.copyWords(matcher, 0, 0));
      LongArray offsets = LongArray.allocate(wordCount + 1L);
      NativeMatcher.copyWords(matcher, uses.write(bytes), uses.write(offsets));
      return StringTable.owning(bytes, offsets);
    }
  }

  /** Each word's length in chars. Threads that race compute the same. */
  int[] wordChars() {
    int[] chars = wordChars;
    if (chars == null) {
      try (Uses uses = new Uses();
          Scratch scratch = Scratch.open()) {
        long bytes = (long) Integer.BYTES * wordCount;
        long measured = scratch.allocate(bytes);
        NativeMatcher.measureInChars(use(uses), measured);
        chars = new int[wordCount];
        Memory.copyToArray(measured, chars, 0, bytes);
        wordChars = chars;
      }
    }
    return chars;
  }

  void close() {
    handle.close();
  }
}
