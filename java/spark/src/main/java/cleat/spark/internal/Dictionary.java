package cleat.spark.internal;

import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A word list to broadcast. An executor's tasks share one copy of a broadcast value, so it is
 * compiled once there, and the matcher is freed when Spark drops that copy.
 */
public final class Dictionary implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[][] words;
  private final boolean ignoreCase;
  private final boolean wholeWords;
  private transient @Nullable WordMatcher matcher;

  /** The words are valid, and never change. */
  public Dictionary(byte[][] words, boolean ignoreCase, boolean wholeWords) {
    this.words = words;
    this.ignoreCase = ignoreCase;
    this.wholeWords = wholeWords;
  }

  byte[] word(int index) {
    return words[index];
  }

  synchronized WordMatcher matcher() {
    if (matcher == null) {
      try (StringTable table = StringTable.ofBytes(Arrays.asList(words))) {
        WordMatcher compiled = ignoreCase ? WordMatcher.ignoringCase(table) : WordMatcher.of(table);
        matcher = wholeWords ? compiled.wholeWords() : compiled;
      }
    }
    return matcher;
  }
}
