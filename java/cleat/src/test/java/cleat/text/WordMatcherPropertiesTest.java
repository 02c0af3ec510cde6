package cleat.text;

import static cleat.text.NaiveMatcher.listOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import cleat.Engine;
import cleat.Engines;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.mem.ByteArray;
import cleat.text.NaiveMatcher.Border;
import cleat.text.NaiveMatcher.Match;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class WordMatcherPropertiesTest {
  private static final List<String> BYTE_ALPHABETS = List.of("ab", "aAb_ \n", "ab\0\377\300\340\n");
  private static final String CHAR_ALPHABET = "aA? \néÉ€\uFFFD😀😁";
  private static final String LONE_SURROGATES = "\uDE00\uD83D";

  record Case(long seed, int words, int length, boolean ignoreCase, Border border, MatchMode mode) {
    private static String draw(SplittableRandom random, String alphabet, int length) {
      int[] letters = alphabet.codePoints().toArray();
      return new String(
          random.ints(length, 0, letters.length).map(i -> letters[i]).toArray(), 0, length);
    }

    private NaiveMatcher reference(SplittableRandom random, String alphabet) {
      List<String> list =
          Stream.generate(() -> draw(random, alphabet, random.nextInt(1, 6))).limit(words).toList();
      return new NaiveMatcher(list, ignoreCase, border);
    }

    private WordMatcher compile(StringTable table, Engine engine) {
      try (table) {
        return border
            .view(ignoreCase ? WordMatcher.ignoringCase(table) : WordMatcher.of(table))
            .on(engine);
      }
    }

    private static StringTable latin1(List<String> strings) {
      return StringTable.ofBytes(
          strings.stream().map(string -> string.getBytes(ISO_8859_1)).toList());
    }

    void checkBytes(Engine engine) throws IOException {
      SplittableRandom random = new SplittableRandom(seed);
      String alphabet = BYTE_ALPHABETS.get(random.nextInt(BYTE_ALPHABETS.size()));
      NaiveMatcher naive = reference(random, alphabet);
      String text = draw(random, alphabet, length);
      List<Match> expected = naive.find(text, mode);
      byte[] bytes = text.getBytes(ISO_8859_1);
      Path file = Files.write(Files.createTempFile("cleat", ".txt"), bytes);
      try (WordMatcher matcher = compile(latin1(naive.words()), engine);
          ByteArray offHeap = ByteArray.copyOf(bytes)) {
        ByteBuffer buffer =
            random.nextBoolean()
                ? ByteBuffer.allocate(length + 5)
                : ByteBuffer.allocateDirect(length + 5);
        buffer = buffer.put(3, bytes).slice(1, length + 4).position(2).limit(length + 2);
        buffer = random.nextBoolean() ? buffer.asReadOnlyBuffer() : buffer;
        int trickle = 1 + length / random.nextInt(1, 12);

        assertThat(
                List.of(
                    matcher.find(bytes, mode),
                    matcher.find(buffer, mode),
                    matcher.find(offHeap, mode),
                    matcher.find(file, mode),
                    matcher.find(trickling(bytes, trickle), mode)))
            .allMatch(found -> listOf(found).equals(expected));
        assertThat(
                List.of(
                    matcher.count(bytes, mode),
                    matcher.count(buffer, mode),
                    matcher.count(offHeap, mode),
                    matcher.count(file, mode),
                    matcher.count(trickling(bytes, trickle), mode)))
            .containsOnly((long) expected.size());
        assertThat(List.of(matcher.countPerWord(bytes, mode), matcher.countPerWord(file, mode)))
            .containsOnly(naive.countPerWord(expected));
        assertThat(buffer.position()).isEqualTo(2);

        int wanted = random.nextInt(1, expected.size() + 2);
        List<Match> seen = new ArrayList<>();
        matcher.scan(
            trickling(bytes, trickle),
            mode,
            (start, end, word) -> seen.add(new Match(start, end, word)) && seen.size() < wanted);
        assertThat(seen).isEqualTo(expected.subList(0, Math.min(wanted, expected.size())));
      } finally {
        Files.delete(file);
      }
    }

    void checkChars(Engine engine) {
      SplittableRandom random = new SplittableRandom(seed);
      NaiveMatcher naive = reference(random, CHAR_ALPHABET);
      String text = draw(random, CHAR_ALPHABET + LONE_SURROGATES, length);
      List<Match> expected = naive.find(text, mode);
      try (WordMatcher matcher = compile(StringTable.of(naive.words()), engine)) {
        assertThat(listOf(matcher.find(text, mode))).isEqualTo(expected);
        assertThat(matcher.count(CharBuffer.wrap(text.toCharArray()), mode))
            .isEqualTo(expected.size());
        assertThat(matcher.countPerWord(CharBuffer.wrap("x" + text).position(1), mode))
            .isEqualTo(naive.countPerWord(expected));
      }
    }

    void checkRows(Engine engine) {
      SplittableRandom random = new SplittableRandom(seed);
      NaiveMatcher naive = reference(random, "abcAB \n");
      List<String> rows =
          Stream.generate(() -> draw(random, "abcAB \n", random.nextInt(6)))
              .limit(length % 500)
              .toList();
      BitSet expected = new BitSet();
      for (int row = 0; row < rows.size(); row++) {
        expected.set(row, !naive.find(rows.get(row), mode).isEmpty());
      }
      try (WordMatcher matcher = compile(latin1(naive.words()), engine);
          StringTable table = latin1(rows)) {
        assertThat(matcher.matchingRows(table)).isEqualTo(expected);
      }
    }

    void checkBuffers(CLContext context, CLCommandQueue queue, Engine engine) {
      SplittableRandom random = new SplittableRandom(seed);
      NaiveMatcher naive = reference(random, "aAb_ \n");
      String text = draw(random, "aAb_ \n", length);
      List<Match> expected = naive.find(text, mode);
      long[] fields = new long[3 * random.nextInt(expected.size() + 1)];
      try (WordMatcher matcher = compile(latin1(naive.words()), engine);
          CLBuffer buffer = context.upload(text.getBytes(ISO_8859_1));
          CLBuffer some = context.upload(fields)) {
        assertThat(listOf(matcher.find(buffer, mode))).isEqualTo(expected);
        assertThat(matcher.count(buffer, mode)).isEqualTo(expected.size());
        assertThat(matcher.countPerWord(buffer, mode)).isEqualTo(naive.countPerWord(expected));
        assertThat(matcher.findInto(buffer, mode, some)).isEqualTo(expected.size());
        queue.read(some, fields);
        assertThat(fields)
            .isEqualTo(
                expected.stream()
                    .flatMapToLong(match -> LongStream.of(match.start(), match.end(), match.word()))
                    .limit(fields.length)
                    .toArray());
      }
    }

    void check(Engine engine) throws IOException {
      checkBytes(engine);
      checkChars(engine);
      checkRows(engine);
    }
  }

  /** A stream that gives so many bytes at a time, and never promises more. */
  private static InputStream trickling(byte[] bytes, int most) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] to, int offset, int length) {
        return super.read(to, offset, Math.min(length, most));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  private static Arbitrary<Case> cases(Arbitrary<Integer> words, Arbitrary<Integer> lengths) {
    return Combinators.combine(
            Arbitraries.longs(),
            words,
            lengths,
            Arbitraries.of(false, true),
            Arbitraries.of(Border.class),
            Arbitraries.of(MatchMode.class))
        .as(Case::new);
  }

  @Provide
  Arbitrary<Case> small() {
    return cases(Arbitraries.of(0, 1, 2, 5, 20, 200), Arbitraries.integers().between(0, 2000));
  }

  @Provide
  Arbitrary<Case> large() {
    return cases(Arbitraries.of(8), Arbitraries.integers().between(140_000, 300_000));
  }

  @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
  void everyKindOfTextGivesTheNaiveResult(@ForAll("small") Case one) throws IOException {
    try (Engine host = Engines.openOrSkip("host")) {
      one.check(host);
    }
  }

  @Property(tries = 6, seed = "1", shrinking = ShrinkingMode.OFF)
  void soDoTextsOfSeveralPieces(@ForAll("large") Case one) throws IOException {
    try (Engine host = Engines.openOrSkip("host")) {
      host.setLimit(Engine.Limit.THREADS, 1);
      one.check(host);
    }
  }

  @Provide
  Arbitrary<List<Case>> several() {
    return small().list().ofSize(30);
  }

  /** The cases share one context, which builds the kernels once. */
  @Property(tries = 1, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void soDoesADeviceWithItsBuffers(@ForAll("several") List<Case> cases) throws IOException {
    Engines.openOrSkip("opencl-cpu").close();
    try (CLContext context = CLContext.create("opencl-cpu");
        CLCommandQueue queue = context.createQueue();
        Engine engine = Engine.wrap(queue)) {
      for (Case one : cases) {
        one.check(engine);
        one.checkBuffers(context, queue, engine);
      }
    }
  }
}
