package cleat.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.spark.internal.Dictionary;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** A copy of a word list, and the rules by which its words match. It never changes. */
public final class Words {
  private static final long MAX_BYTES = 1 << 30;

  private final byte[][] words;
  private final boolean ignoreCase;
  private final boolean wholeWords;

  private Words(byte[][] words, boolean ignoreCase, boolean wholeWords) {
    this.words = words;
    this.ignoreCase = ignoreCase;
    this.wholeWords = wholeWords;
  }

  /**
   * The words in UTF-8. An empty list matches nothing.
   *
   * @throws IllegalArgumentException if a word is empty, or the words take over 1 GiB
   */
  public static Words of(List<String> words) {
    return copyOf(words, word -> word.getBytes(UTF_8));
  }

  /** As {@link #of}, for words of any bytes. */
  public static Words ofBytes(List<byte[]> words) {
    return copyOf(words, byte[]::clone);
  }

  /** It checks what the matcher would, so that a driver needs no native library. */
  private static <T> Words copyOf(List<T> words, Function<T, byte[]> encode) {
    byte[][] copies = new byte[Objects.requireNonNull(words, "the words are null").size()][];
    long bytes = 0;
    int index = 0;
    for (T word : words) {
      if (word == null) {
        throw new NullPointerException("word " + index + " of the list is null");
      }
      byte[] copy = encode.apply(word);
      if (copy.length == 0) {
        throw new IllegalArgumentException(
            "word " + index + " of the list is empty, and would match every row; remove it");
      }
      bytes += copy.length;
      if (bytes > MAX_BYTES) {
        throw new IllegalArgumentException("the words take over 1 GiB; split the list");
      }
      copies[index++] = copy;
    }
    return new Words(copies, false, false);
  }

  /** These words, where A to Z match a to z. No other letter is folded. */
  public Words ignoringCase() {
    return new Words(words, true, wholeWords);
  }

  /** These words, but only where none of A-Z, a-z, 0-9 and _ is on either side. */
  public Words wholeWords() {
    return new Words(words, ignoreCase, true);
  }

  Dictionary dictionary() {
    return new Dictionary(words, ignoreCase, wholeWords);
  }

  @Override
  public String toString() {
    return "Words[" + words.length + "]";
  }
}
