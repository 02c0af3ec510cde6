import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.text.Codec;
import cleat.text.PackDictionary;
import cleat.text.PackOutputStream;
import cleat.text.PackedFile;
import cleat.text.Packer;
import cleat.text.UnpackInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Packs an array, a file and a message. Run it with {@code java -cp cleat.jar Pack.java}. */
public class Pack {
  public static void main(String[] args) throws IOException {
    byte[] log =
        IntStream.range(0, 50_000)
            .mapToObj(Pack::entry)
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    byte[] packed = Codec.pack(log);
    System.out.printf("a log of %,d bytes packs to %,d%n", log.length, packed.length);
    check(log, Codec.unpack(packed));

    // `cleat unpack` reads this file too.
    Path path = Files.createTempFile("log", ".cleat");
    try (OutputStream out = new PackOutputStream(Files.newOutputStream(path))) {
      out.write(log);
    }
    try (InputStream in = new UnpackInputStream(Files.newInputStream(path));
        PackedFile file = PackedFile.open(path)) {
      check(log, in.readAllBytes());
      // Only the block that holds these bytes is unpacked.
      check(Arrays.copyOfRange(log, 2_000_000, 2_000_100), file.read(2_000_000, 100));
    } finally {
      Files.delete(path);
    }

    // A small input cannot repay a dictionary of its own, so many share one.
    byte[] message = (entry(60_001) + entry(60_002) + entry(60_003)).getBytes(UTF_8);
    try (PackDictionary dictionary = PackDictionary.train(log)) {
      Packer packer = Codec.packer().sharing(dictionary);
      byte[] small = packer.pack(message);
      System.out.printf("a message of %d bytes packs to %d%n", message.length, small.length);
      check(message, packer.unpack(small));
    }
  }

  private static String entry(int number) {
    return "{\"order\": " + number + ", \"status\": \"shipped\", \"items\": " + number % 7 + "}\n";
  }

  private static void check(byte[] expected, byte[] actual) {
    if (!Arrays.equals(expected, actual)) {
      throw new AssertionError("other bytes came back");
    }
  }
}
