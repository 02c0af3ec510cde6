package cleat.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cleat.Engine;
import cleat.text.Codec;
import cleat.text.Packer;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Packs and unpacks a text beside the JDK's Deflater, and checks that each gives it back. */
final class PackStep {
  private static final int TEXT_BYTES = 16 << 20;
  private static final int WORDS = 20_000;

  private final Engine engine;
  private final SplittableRandom random = new SplittableRandom(1);
  private final byte[] text = inventText();

  PackStep(Engine engine) {
    this.engine = engine;
  }

  void packGenerated() {
    System.out.printf(
        "%nCompressing %d MiB of text; Cleat's packing includes training%n%n", TEXT_BYTES >> 20);
    System.out.printf("%22s  %6s  %12s  %12s  %s%n", "", "ratio", "pack", "unpack", "same text");
    show("Deflater, fastest", data -> deflate(data, Deflater.BEST_SPEED), this::inflate);
    show("Deflater, default", data -> deflate(data, Deflater.DEFAULT_COMPRESSION), this::inflate);
    Packer packer = Codec.packer().on(engine);
    // Untimed, while kernels are being compiled.
    packer.unpack(packer.pack(Arrays.copyOf(text, 1 << 20)));
    show("Codec", packer::pack, packer::unpack);
  }

  /** As in a language, a word's share falls with its rank. */
  private byte[] inventText() {
    String[] words = Stream.generate(this::inventWord).limit(WORDS).toArray(String[]::new);
    StringBuilder all = new StringBuilder();
    while (all.length() < TEXT_BYTES) {
      all.append(words[(int) Math.pow(WORDS, random.nextDouble())]).append(' ');
    }
    return all.toString().getBytes(ISO_8859_1);
  }

  private String inventWord() {
    int[] letters = random.ints(random.nextInt(2, 10), 'a', 'z' + 1).toArray();
    return new String(letters, 0, letters.length);
  }

  private void show(String name, UnaryOperator<byte[]> pack, UnaryOperator<byte[]> unpack) {
    Timing<byte[]> packed = Timing.best(() -> pack.apply(text));
    Timing<byte[]> unpacked = Timing.best(() -> unpack.apply(packed.result()));
    if (!Arrays.equals(text, unpacked.result())) {
      throw new AssertionError(name + " gave other bytes back");
    }
    System.out.printf(
        Locale.ROOT,
        "%22s  %6.2f  %9.1f ms  %9.1f ms  yes%n",
        name,
        (double) text.length / packed.result().length,
        packed.millis(),
        unpacked.millis());
  }

  private static byte[] deflate(byte[] data, int level) {
    Deflater deflater = new Deflater(level);
    deflater.setInput(data);
    deflater.finish();
    byte[] packed = new byte[data.length];
    int bytes = deflater.deflate(packed);
    deflater.end();
    return Arrays.copyOf(packed, bytes);
  }

  private byte[] inflate(byte[] packed) {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(packed);
      byte[] data = new byte[text.length];
      inflater.inflate(data);
      return data;
    } catch (DataFormatException e) {
      throw new AssertionError(e);
    } finally {
      inflater.end();
    }
  }
}
