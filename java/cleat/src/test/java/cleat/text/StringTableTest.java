package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cleat.mem.ByteArray;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StringTableTest {
  private static List<String> contents(StringTable table) {
    try (table) {
      return LongStream.range(0, table.size()).mapToObj(table::get).toList();
    }
  }

  @Test
  void emptyStringsNulsAndAnyScriptAreOrdinary() {
    List<String> strings = List.of("", "a\0b", "\0", "naïve", "日本語", "😀", "");
    assertThat(contents(StringTable.of(strings))).isEqualTo(strings);
    assertThat(contents(StringTable.of(List.of()))).isEmpty();
    try (StringTable table = StringTable.ofBytes(List.of(new byte[] {-1, 0, -2}))) {
      assertThat(table.getBytes(0)).containsExactly(-1, 0, -2);
    }
  }

  @Test
  void everyCharacterIsEncodedAndHalfOfOneIsRefused() {
    List<String> all =
        IntStream.concat(IntStream.range(0, 0xD800), IntStream.range(0xE000, 0x10800))
            .mapToObj(point -> "a" + Character.toString(point))
            .toList();
    assertThat(contents(StringTable.of(all)).equals(all)).isTrue();
    for (String half : List.of("\uD83D", "\uDE00", "\uDE00\uD83D", "😀\uDE00", "\uD83D😀")) {
      for (String string : List.of(half, "x".repeat(40) + half + "x")) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> StringTable.of(List.of("😀", string)))
            .withMessageContaining("string 1 has half of a surrogate pair");
      }
    }
  }

  @Test
  void anyMixOfLengthsSurvives() {
    Random random = new Random(4);
    for (int longest : new int[] {1, 40, 20_000, 70_000}) {
      List<String> strings = new ArrayList<>();
      for (int i = 0; i < 3000; i++) {
        // Late strings are the longer, so that the first guess at the size is too small.
        int length = random.nextInt(i > 1500 && i % 20 == 0 ? longest : 3);
        strings.add(Character.toString('a' + i % 26).repeat(length));
      }
      assertThat(contents(StringTable.of(strings)).equals(strings)).as("%d", longest).isTrue();
    }
  }

  @Test
  void linesLoseTheirEndingsAndTheByteOrderMark(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("words"), "\uFEFFone\r\n\nt\0o\nlast");
    assertThat(contents(StringTable.lines(file))).containsExactly("one", "", "t\0o", "last");
    assertThatThrownBy(() -> StringTable.lines(folder.resolve("missing")))
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> StringTable.lines(folder)).isInstanceOf(IOException.class);
  }

  @Test
  void anArrowColumnIsWrappedWithoutACopy() {
    try (ByteArray bytes = ByteArray.copyOf("..joemark".getBytes(UTF_8));
        IntArray narrow = IntArray.copyOf(new int[] {2, 5, 5, 9});
        LongArray wide = LongArray.copyOf(new long[] {2, 5, 5, 9})) {
      StringTable table = StringTable.wrap(bytes, narrow);
      bytes.set(2, (byte) 'z');
      assertThat(contents(table)).containsExactly("zoe", "", "mark");
      assertThat(contents(StringTable.wrap(bytes, wide.slice(2, 4)))).containsExactly("mark");
      assertThat(contents(StringTable.wrap(bytes, wide.slice(0, 0)))).isEmpty();
      // What follows an empty slice is no offset of its own.
      assertThat(contents(StringTable.wrap(bytes.slice(0, 0), wide.slice(1, 1)))).isEmpty();
    }
  }

  @Test
  void badOffsetsAreRefusedEvenIfTheySpoilLater() {
    try (ByteArray bytes = ByteArray.allocate(9)) {
      for (int[] bad : new int[][] {{0, 5, 4}, {0, 10}, {-1, 3}}) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> StringTable.wrap(bytes, IntArray.copyOf(bad)))
            .withMessageContaining("offset");
      }
      IntArray offsets = IntArray.copyOf(new int[] {0, 4, 9});
      StringTable table = StringTable.wrap(bytes, offsets);
      offsets.set(1, 1 << 30);
      assertThatIllegalStateException().isThrownBy(() -> table.get(0));
      assertThatIllegalStateException().isThrownBy(() -> table.get(1));
      assertThatIllegalArgumentException().isThrownBy(() -> WordMatcher.of(table));
      offsets.close();
      assertThatIllegalStateException().isThrownBy(() -> WordMatcher.of(table));
    }
  }

  @Test
  void misuseIsNamed() {
    assertThatNullPointerException()
        .isThrownBy(() -> StringTable.of(Arrays.asList("a", null)))
        .withMessageContaining("string 1");
    StringTable table = StringTable.of(List.of("a"));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> table.get(1));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> table.get(-1));
    table.close();
    table.close();
    assertThatIllegalStateException().isThrownBy(() -> table.get(0));
  }
}
