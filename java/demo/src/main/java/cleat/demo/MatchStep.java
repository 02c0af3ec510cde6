package cleat.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cleat.Cleat;
import cleat.Engine;
import cleat.text.MatchMode;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Counts every occurrence of a list's words, beside the better of two ways that the JDK offers, and
 * compares the counts.
 */
final class MatchStep {
  private static final int TEXT_BYTES = 4 << 20;
  private static final int SHORTEST_WORD = 5;
  private static final int LONGEST_WORD = 8;

  /** Up to here, a pass of {@code indexOf} for each word beats looking up each substring. */
  private static final int FEW_WORDS = 100;

  private final Engine engine;
  private final SplittableRandom random = new SplittableRandom(1);

  MatchStep(Engine engine) {
    this.engine = engine;
  }

  void matchGenerated() {
    List<String> vocabulary = Stream.generate(this::inventWord).distinct().limit(200_000).toList();
    StringBuilder text = new StringBuilder();
    while (text.length() < TEXT_BYTES) {
      text.append(vocabulary.get(random.nextInt(vocabulary.size()))).append(' ');
    }
    System.out.printf("%nFinding a list's words in %d MiB of text%n%n", TEXT_BYTES >> 20);
    System.out.printf(
        "%12s  %22s  %14s  %8s  %14s  %s%n",
        "words", "JDK", "WordMatcher", "speed-up", "same matches", "engine");
    for (int size = 10; size <= 100_000; size *= 100) {
      compare(vocabulary.subList(0, size), text.toString());
    }
  }

  private String inventWord() {
    int length = random.nextInt(SHORTEST_WORD, LONGEST_WORD + 1);
    return new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length);
  }

  private void compare(List<String> words, String text) {
    boolean few = words.size() <= FEW_WORDS;
    Set<String> set = new HashSet<>(words);
    Timing<Long> jdk =
        Timing.best(() -> few ? countByIndexOf(words, text) : countByLookUp(set, text));
    byte[] bytes = text.getBytes(ISO_8859_1);
    try (StringTable table = StringTable.of(words);
        WordMatcher matcher = WordMatcher.of(table).on(engine)) {
      // Untimed, while kernels are being compiled.
      matcher.count(bytes, MatchMode.ALL);
      Timing<Long> ours = Timing.best(() -> matcher.count(bytes, MatchMode.ALL));
      if (!ours.result().equals(jdk.result())) {
        throw new AssertionError("a count differs from the JDK's: " + Cleat.lastChoice());
      }
      System.out.printf(
          Locale.ROOT,
          "%,12d  %7s %11.3f ms  %11.3f ms  %7.1fx  %,14d  %s%n",
          words.size(),
          few ? "indexOf" : "HashSet",
          jdk.millis(),
          ours.millis(),
          jdk.millis() / ours.millis(),
          ours.result(),
          Cleat.lastChoice().engine());
    }
  }

  private static long countByIndexOf(List<String> words, String text) {
    long count = 0;
    for (String word : words) {
      for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
        count++;
      }
    }
    return count;
  }

  private static long countByLookUp(Set<String> words, String text) {
    long count = 0;
    for (int length = SHORTEST_WORD; length <= LONGEST_WORD; length++) {
      for (int at = 0; at + length <= text.length(); at++) {
        count += words.contains(text.substring(at, at + length)) ? 1 : 0;
      }
    }
    return count;
  }
}
