package cleat.text;

import static cleat.text.MatchMode.ALL;
import static cleat.text.NaiveMatcher.listOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cleat.Cleat;
import cleat.Engine;
import cleat.Engines;
import cleat.cl.CLBuffer;
import cleat.cl.CLContext;
import cleat.mem.ByteArray;
import cleat.text.NaiveMatcher.Match;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WordMatcherTest {
  private final WordMatcher cats = compile("cat", "at");

  private static WordMatcher compile(String... words) {
    try (StringTable table = StringTable.of(List.of(words))) {
      return WordMatcher.of(table);
    }
  }

  @AfterEach
  void closeMatcher() {
    cats.close();
  }

  @Test
  void positionsInCharsCountBothHalvesOfAPair() {
    try (WordMatcher matcher = compile("😀é", "?")) {
      assertThat(listOf(matcher.find("€\uD83D😀é?", ALL)))
          .containsExactly(new Match(2, 5, 0), new Match(5, 6, 1));
    }
  }

  @Test
  void aWordThatSplitsACharacterIsWidenedToIt() {
    byte[] both = "😀€".getBytes(UTF_8);
    try (StringTable parts = StringTable.ofBytes(List.of(Arrays.copyOfRange(both, 2, 5)));
        WordMatcher matcher = WordMatcher.of(parts)) {
      assertThat(listOf(matcher.find("a😀€b", ALL))).containsExactly(new Match(1, 4, 0));
    }
  }

  @Test
  void aSavedMatcherKeepsItsWordsAndItsFolding() {
    byte[] saved;
    try (StringTable table = StringTable.of(List.of("Cat", "é"));
        WordMatcher matcher = WordMatcher.ignoringCase(table)) {
      saved = matcher.save();
    }
    try (WordMatcher loaded = WordMatcher.load(saved);
        StringTable words = loaded.words()) {
      assertThat(loaded.countPerWord("cAT É é cat", ALL)).containsExactly(2, 1);
      assertThat(List.of(words.get(0), words.get(1))).containsExactly("Cat", "é");
    }
    saved[saved.length / 2] ^= 1;
    for (byte[] bad : List.of(saved, new byte[0])) {
      assertThatThrownBy(() -> WordMatcher.load(bad)).isInstanceOf(DamagedDataException.class);
    }
  }

  @Test
  void misuseGetsTheUsualExceptions(@TempDir Path folder) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compile("a", "b", ""))
        .withMessageContaining("2");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> cats.find("cat", ALL).start(2));
    assertThatThrownBy(() -> cats.count(folder.resolve("absent"), ALL))
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> cats.count(folder, ALL)).isInstanceOf(IOException.class);

    Engine closed = Cleat.open("host");
    closed.close();
    assertThatIllegalStateException().isThrownBy(() -> cats.on(closed).count("cat", ALL));
    cats.wholeWords().close();
    assertThatIllegalStateException().isThrownBy(() -> cats.count("cat", ALL));
    assertThatIllegalStateException().isThrownBy(cats::save);
  }

  @Test
  void aBufferNeedsAnEngineOfItsContext() {
    Engines.openOrSkip("opencl-cpu").close();
    try (CLContext context = CLContext.create("opencl-cpu");
        CLContext other = CLContext.create("opencl-cpu");
        Engine engine = Engine.wrap(context.createQueue())) {
      WordMatcher wrapped = cats.on(engine);
      CLBuffer text = context.upload("cat ".repeat(99).getBytes(UTF_8));
      assertThatIllegalStateException()
          .isThrownBy(() -> cats.count(text, ALL))
          .withMessageContaining("Engine.wrap");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> wrapped.count(other.createBuffer(9), ALL));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> wrapped.findInto(text, ALL, other.createBuffer(99)));
      assertThatIllegalArgumentException().isThrownBy(() -> wrapped.findInto(text, ALL, text));
      text.close();
      assertThatIllegalStateException().isThrownBy(() -> wrapped.count(text, ALL));
    }
  }

  @Test
  void aVisitorsExceptionReachesTheCaller() {
    RuntimeException thrown = new ArithmeticException();
    MatchVisitor failing =
        (start, end, word) -> {
          throw thrown;
        };
    byte[] text = "cat ".repeat(1 << 20).getBytes(UTF_8);
    assertThatThrownBy(() -> cats.scan("cat", ALL, failing)).isSameAs(thrown);
    assertThatThrownBy(() -> cats.scan(text, ALL, failing)).isSameAs(thrown);
    assertThat(cats.count(text, ALL)).isEqualTo(2 << 20);
  }

  @Test
  void aStreamsMatchesComeBeforeItsNextReadAndItsExceptionAfter() {
    IOException thrown = new IOException();
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw thrown;
          }

          @Override
          public int read(byte[] to, int offset, int length) throws IOException {
            throw thrown;
          }
        };
    InputStream text =
        new SequenceInputStream(new ByteArrayInputStream("a cat\n".getBytes(UTF_8)), broken);
    List<Long> starts = new ArrayList<>();
    assertThatThrownBy(() -> cats.scan(text, ALL, (start, end, word) -> starts.add(start)))
        .isSameAs(thrown);
    assertThat(starts).containsExactly(2L, 3L);
  }

  @Test
  void aRunningSearchOutlivesTheCloseOfAllThatItUses() {
    Engine engine = Cleat.open("host");
    ByteArray text = ByteArray.copyOf("cat ".repeat(1 << 20).getBytes(UTF_8));
    long[] seen = {0};
    cats.on(engine)
        .scan(
            text,
            ALL,
            (start, end, word) -> {
              if (seen[0]++ == 0) {
                assertThat(cats.count("a visitor may search: cat", ALL)).isEqualTo(2);
                cats.close();
                engine.close();
                text.close();
              }
              return true;
            });
    assertThat(seen[0]).isEqualTo(2 << 20);
  }

  @Test
  void threadsShareAMatcher() {
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .allMatch(n -> cats.find("cat".repeat(n), ALL).size() == 2L * n))
        .isTrue();
  }

  @Test
  void positionsPass4GibibytesInAnEndlessStream() throws IOException {
    long far = (1L << 32) + (1 << 20);
    InputStream text =
        new InputStream() {
          private long position;

          @Override
          public int read() {
            throw new UnsupportedOperationException();
          }

          @Override
          public int read(byte[] to, int offset, int length) {
            Arrays.fill(to, offset, offset + length, (byte) 0);
            if (position == far) {
              System.arraycopy("cat".getBytes(UTF_8), 0, to, offset, 3);
            }
            position += length;
            return length;
          }
        };
    List<Match> seen = new ArrayList<>();
    cats.scan(text, ALL, (start, end, word) -> !seen.add(new Match(start, end, word)));
    assertThat(seen).containsExactly(new Match(far, far + 3, 0));
  }
}
