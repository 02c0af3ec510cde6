package cleat.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The sorted numbers of a .npy file that {@code cleat sort} wrote. */
final class NumberFile {
  private static final Pattern TYPE = Pattern.compile("'descr': *'([<>|])([iuf])([1248])'");
  private static final int EXCERPT_KEYS = 10;

  private final ByteBuffer data;
  private final char kind;
  private final int keyBytes;

  private NumberFile(ByteBuffer data, char kind, int keyBytes) {
    this.data = data;
    this.kind = kind;
    this.keyBytes = keyBytes;
  }

  static NumberFile read(Path npy) throws IOException {
    ByteBuffer file;
    try (FileChannel channel = FileChannel.open(npy)) {
      if (channel.size() > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("the demo takes 2 GiB of keys; cleat sort takes more");
      }
      file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
    // Version 1.0: six bytes of magic, two of version, the header's length, and the header.
    byte[] header = new byte[file.order(ByteOrder.LITTLE_ENDIAN).position(8).getChar()];
    file.get(header);
    Matcher type = TYPE.matcher(new String(header, ISO_8859_1));
    if (!type.find()) {
      throw new IOException(npy + " names no type of number");
    }
    return new NumberFile(
        file.slice().order(type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : file.order()),
        type.group(2).charAt(0),
        Integer.parseInt(type.group(3)));
  }

  boolean isFloating() {
    return kind == 'f';
  }

  /** The bits of doubles, or longs that order as the integers do; the same shuffle every time. */
  long[] shuffledBits() {
    SplittableRandom random = new SplittableRandom(1);
    long flip = kind == 'u' && keyBytes == Long.BYTES ? Long.MIN_VALUE : 0;
    long[] bits = new long[count()];
    for (int i = 0; i < bits.length; i++) {
      int other = random.nextInt(i + 1);
      bits[i] = bits[other];
      bits[other] = isFloating() ? Double.doubleToRawLongBits(real(i)) : integer(i) ^ flip;
    }
    return bits;
  }

  /** The first and the last few. */
  String excerpt() {
    int half = EXCERPT_KEYS / 2;
    return count() <= EXCERPT_KEYS
        ? text(0, count())
        : text(0, half) + ", ..., " + text(count() - half, count());
  }

  private int count() {
    return data.limit() / keyBytes;
  }

  private String text(int from, int to) {
    return IntStream.range(from, to).mapToObj(this::text).collect(Collectors.joining(", "));
  }

  private String text(int index) {
    return switch (kind) {
      case 'i' -> Long.toString(integer(index));
      case 'u' -> Long.toUnsignedString(integer(index));
      default ->
          keyBytes == Float.BYTES
              ? Float.toString((float) real(index))
              : Double.toString(real(index));
    };
  }

  private double real(int index) {
    int at = index * keyBytes;
    return keyBytes == Float.BYTES ? data.getFloat(at) : data.getDouble(at);
  }

  private long integer(int index) {
    int at = index * keyBytes;
    long signed =
        switch (keyBytes) {
          case 1 -> data.get(at);
          case 2 -> data.getShort(at);
          case 4 -> data.getInt(at);
          default -> data.getLong(at);
        };
    return kind == 'u' ? signed & (-1L >>> (Long.SIZE - Byte.SIZE * keyBytes)) : signed;
  }
}
