package cleat.text;

import cleat.Engine;
import cleat.cl.CLBuffer;
import cleat.internal.Uses;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import cleat.mem.ByteArray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the words of a list in texts, in time linear in text plus matches. A matcher never changes,
 * so threads may share it, and every engine gives the same results.
 *
 * <pre>{@code
 * try (StringTable words = StringTable.of(List.of("he", "she"));
 *     WordMatcher matcher = WordMatcher.of(words)) {
 *   Matches found = matcher.wholeWords().find("she sells", MatchMode.ALL);
 * }
 * }</pre>
 *
 * <p>Words and texts are any bytes. A {@link CharSequence} is searched as UTF-8, and its positions
 * count chars. A {@link ByteBuffer} is searched from its position, which counts as 0 and does not
 * move. An {@link InputStream} is left open. Texts of any size take bounded memory. A {@link
 * CLBuffer} is searched on its device, after the work in a queue, by {@code
 * matcher.on(Engine.wrap(queue))}.
 *
 * <p>{@link #wholeWords}, {@link #wholeLines} and {@link #on} give views. A view costs nothing, and
 * need not be closed; closing a matcher or any view of it closes them all.
 */
public final class WordMatcher implements AutoCloseable {
  private final Dictionary dictionary;
  private final int flags;
  private final @Nullable Engine engine;

  private WordMatcher(Dictionary dictionary, int flags, @Nullable Engine engine) {
    this.dictionary = dictionary;
    this.flags = flags;
    this.engine = engine;
  }

  /**
   * Compiles a copy of the words, so the table may be closed. An empty table matches nothing.
   *
   * @throws IllegalArgumentException if a word is empty, or the words take over 1 GiB
   */
  public static WordMatcher of(StringTable words) {
    return new WordMatcher(Dictionary.compile(words, false), 0, null);
  }

  /** As {@link #of}, and A to Z match a to z. No other letter is folded. */
  public static WordMatcher ignoringCase(StringTable words) {
    return new WordMatcher(Dictionary.compile(words, true), 0, null);
  }

  /**
   * The matcher that {@link #save}, the C library or {@code cleat match --save} wrote.
   *
   * @throws DamagedDataException if the bytes are damaged, or from a later release
   */
  public static WordMatcher load(byte[] saved) {
    return new WordMatcher(Dictionary.load(saved), 0, null);
  }

  /**
   * The words and whether case is ignored, for any machine and later release; not a view's rules.
   */
  public byte[] save() {
    return dictionary.save();
  }

  /** A copy of the words as they were given, for the caller to close. */
  public StringTable words() {
    return dictionary.copyWords();
  }

  /** A view that takes only occurrences with none of A-Z, a-z, 0-9 and _ on either side. */
  public WordMatcher wholeWords() {
    return new WordMatcher(dictionary, flags | NativeMatcher.WHOLE_WORDS, engine);
  }

  /** A view that takes only occurrences with a line feed, or the text's end, on either side. */
  public WordMatcher wholeLines() {
    return new WordMatcher(dictionary, flags | NativeMatcher.WHOLE_LINES, engine);
  }

  /** A view that runs on this engine, not the default one. The engine stays the caller's. */
  public WordMatcher on(Engine engine) {
    return new WordMatcher(dictionary, flags, Objects.requireNonNull(engine, "the engine is null"));
  }

  /** The number of matches. */
  public long count(byte[] text, MatchMode mode) {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in a buffer's remaining bytes. */
  public long count(ByteBuffer text, MatchMode mode) {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in off-heap bytes. */
  public long count(ByteArray text, MatchMode mode) {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in a device's memory. */
  public long count(CLBuffer text, MatchMode mode) {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in chars. */
  public long count(CharSequence text, MatchMode mode) {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in a file. */
  public long count(Path text, MatchMode mode) throws IOException {
    return search(Text.of(text), mode, null, 0);
  }

  /** As {@link #count(byte[], MatchMode)}, in the rest of a stream. */
  public long count(InputStream text, MatchMode mode) throws IOException {
    return search(Text.of(text), mode, null, 0);
  }

  /** The number of matches of each word, by its index; 0 for a repeat of an earlier word. */
  public long[] countPerWord(byte[] text, MatchMode mode) {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in a buffer's remaining bytes. */
  public long[] countPerWord(ByteBuffer text, MatchMode mode) {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in off-heap bytes. */
  public long[] countPerWord(ByteArray text, MatchMode mode) {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in a device's memory. */
  public long[] countPerWord(CLBuffer text, MatchMode mode) {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in chars. */
  public long[] countPerWord(CharSequence text, MatchMode mode) {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in a file. */
  public long[] countPerWord(Path text, MatchMode mode) throws IOException {
    return tally(Text.of(text), mode);
  }

  /** As {@link #countPerWord(byte[], MatchMode)}, in the rest of a stream. */
  public long[] countPerWord(InputStream text, MatchMode mode) throws IOException {
    return tally(Text.of(text), mode);
  }

  /** All the matches at once. */
  public Matches find(byte[] text, MatchMode mode) {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in a buffer's remaining bytes. */
  public Matches find(ByteBuffer text, MatchMode mode) {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in off-heap bytes. */
  public Matches find(ByteArray text, MatchMode mode) {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in a device's memory. */
  public Matches find(CLBuffer text, MatchMode mode) {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in chars. */
  public Matches find(CharSequence text, MatchMode mode) {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in a file. */
  public Matches find(Path text, MatchMode mode) throws IOException {
    return collect(Text.of(text), mode);
  }

  /** As {@link #find(byte[], MatchMode)}, in the rest of a stream. */
  public Matches find(InputStream text, MatchMode mode) throws IOException {
    return collect(Text.of(text), mode);
  }

  /** Gives each match to the visitor as it is found, in bounded memory however many there are. */
  public void scan(byte[] text, MatchMode mode, MatchVisitor visitor) {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in a buffer's remaining bytes. */
  public void scan(ByteBuffer text, MatchMode mode, MatchVisitor visitor) {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in off-heap bytes. */
  public void scan(ByteArray text, MatchMode mode, MatchVisitor visitor) {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in a device's memory. */
  public void scan(CLBuffer text, MatchMode mode, MatchVisitor visitor) {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in chars. */
  public void scan(CharSequence text, MatchMode mode, MatchVisitor visitor) {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in a file. */
  public void scan(Path text, MatchMode mode, MatchVisitor visitor) throws IOException {
    visit(Text.of(text), mode, visitor);
  }

  /** As {@link #scan(byte[], MatchMode, MatchVisitor)}, in the rest of a stream. */
  public void scan(InputStream text, MatchMode mode, MatchVisitor visitor) throws IOException {
    visit(Text.of(text), mode, visitor);
  }

  /**
   * Leaves the matches on the device, each as three longs: start, end and word. As many as fit are
   * written, from the start of {@code matches}.
   *
   * @return the number of all matches, which may be more
   */
  public long findInto(CLBuffer text, MatchMode mode, CLBuffer matches) {
    return search(query -> query.searchInto(text, matches), mode, null, 0);
  }

  /** Which rows, each as a text of its own, hold a match. */
  public BitSet matchingRows(StringTable rows) {
    if (Objects.requireNonNull(rows, "the rows are null").size() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a BitSet cannot hold " + rows.size() + " rows");
    }
    int count = (int) rows.size();
    try (Scratch scratch = Scratch.open()) {
      long holds = scratch.allocate(count);
      search(query -> query.markRows(rows, holds), MatchMode.ALL, null, 0);
      ByteBuffer marks = Memory.view(holds, count);
      long[] bits = new long[count / Long.SIZE + 1];
      for (int row = 0; row < count; row++) {
        bits[row / Long.SIZE] |= (long) marks.get(row) << row;
      }
      return BitSet.valueOf(bits);
    }
  }

  private <X extends Exception> long[] tally(Text<X> text, MatchMode mode) throws X {
    long[] counts = new long[dictionary.wordCount];
    long bytes = (long) Long.BYTES * counts.length;
    long perWord = Memory.allocate(bytes);
    try {
      search(text, mode, null, perWord);
      Memory.copyToArray(perWord, counts, 0, bytes);
      return counts;
    } finally {
      Memory.free(perWord);
    }
  }

  private <X extends Exception> Matches collect(Text<X> text, MatchMode mode) throws X {
    Matches.Collector collector = new Matches.Collector();
    visit(text, mode, collector);
    return collector.finish();
  }

  private <X extends Exception> void visit(Text<X> text, MatchMode mode, MatchVisitor visitor)
      throws X {
    Objects.requireNonNull(visitor, "the visitor is null");
    search(text, mode, new Receiver(text.inOwnUnits(visitor, dictionary)), 0);
  }

  /** Holds the matcher and the engine for as long as the search runs. */
  private <X extends Exception> long search(
      Text<X> text, MatchMode mode, @Nullable Receiver receiver, long perWord) throws X {
    int code = Objects.requireNonNull(mode, "the mode is null").code;
    try (Uses uses = new Uses()) {
      long matcher = dictionary.use(uses);
      return text.search(
          new Query(uses, uses.engine(engine), matcher, code, flags, receiver, perWord));
    }
  }

  /**
   * Later queries throw {@link IllegalStateException}. Those that are running complete, and the
   * memory is freed after the last. Closing twice is harmless.
   */
  @Override
  public void close() {
    dictionary.close();
  }

  @Override
  public String toString() {
    return "WordMatcher[" + dictionary.wordCount + " words]";
  }
}
