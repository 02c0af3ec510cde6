package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Inputs for the codec's tests. */
final class Samples {
  static final int BLOCK = 65536;
  static final List<String> WORDS = inventWords();

  private Samples() {}

  private static List<String> inventWords() {
    Random random = new Random(0);
    return Stream.generate(() -> Long.toString(random.nextLong(1L << random.nextInt(8, 40)), 36))
        .limit(400)
        .toList();
  }

  /** Words of one vocabulary, whatever the seed. */
  static byte[] prose(int bytes, int seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    while (text.length() < bytes) {
      text.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
    }
    return Arrays.copyOf(text.toString().getBytes(UTF_8), bytes);
  }

  static byte[] noise(int bytes) {
    byte[] noise = new byte[bytes];
    new Random(bytes).nextBytes(noise);
    return noise;
  }

  static byte[] flipped(byte[] bytes, int at) {
    byte[] changed = bytes.clone();
    changed[at] ^= (byte) (1 << at % 8);
    return changed;
  }

  static byte[] joined(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  /** A file that every release must open. */
  static byte[] checkedIn(String name) throws IOException {
    return Files.readAllBytes(Path.of("../../tests/text/codec/samples", name));
  }
}
