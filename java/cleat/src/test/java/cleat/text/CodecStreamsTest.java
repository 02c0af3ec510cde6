package cleat.text;

import static cleat.text.Samples.BLOCK;
import static cleat.text.Samples.flipped;
import static cleat.text.Samples.joined;
import static cleat.text.Samples.noise;
import static cleat.text.Samples.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import cleat.Cleat;
import cleat.Engine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CodecStreamsTest {
  private static final byte[] TEXT = prose(3 * BLOCK + 77, 1);
  private static final byte[] PACKED = Codec.pack(TEXT);

  /** Counts what is done to it, and fails while it is told to. */
  private static final class Sink extends OutputStream {
    final ByteArrayOutputStream written = new ByteArrayOutputStream();
    boolean failing;
    int flushes;
    int closes;

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (failing) {
        throw new IOException("the disk is full");
      }
      written.write(bytes, offset, length);
    }

    @Override
    public void flush() {
      flushes++;
    }

    @Override
    public void close() {
      closes++;
    }
  }

  private static InputStream unpacking(byte[] packed) {
    return new UnpackInputStream(new ByteArrayInputStream(packed));
  }

  /** From 1 byte to 2 MiB, each power of two as likely as the next. */
  private static int pieceBytes(Random random, int left) {
    return Math.min(left, 1 + random.nextInt(1 << random.nextInt(22)));
  }

  @Test
  void piecesOfAnySizeGiveTheBytesOfAWholeArray() throws IOException {
    Random random = new Random(1);
    try (PackDictionary dictionary = PackDictionary.train(TEXT)) {
      for (Packer packer : List.of(Codec.packer(), Codec.packer().sharing(dictionary))) {
        for (byte[] data : List.of(new byte[0], noise(1), TEXT, joined(noise(6 << 20), TEXT))) {
          byte[] packed = writeInPieces(packer, data, random);
          assertArrayEquals(packer.pack(data), packed);
          assertArrayEquals(data, readInPieces(packer, packed, data.length, random));
        }
      }
    }
  }

  private static byte[] writeInPieces(Packer packer, byte[] data, Random random)
      throws IOException {
    Sink sink = new Sink();
    try (OutputStream out = new PackOutputStream(sink, packer)) {
      for (int at = 0, count; at < data.length; at += count) {
        count = pieceBytes(random, data.length - at);
        if (count == 1) {
          out.write(data[at]);
        } else {
          out.write(data, at, count);
        }
        out.flush();
      }
    }
    return sink.written.toByteArray();
  }

  private static byte[] readInPieces(Packer packer, byte[] packed, int size, Random random)
      throws IOException {
    byte[] data = new byte[size];
    try (InputStream in = new UnpackInputStream(new ByteArrayInputStream(packed), packer)) {
      for (int at = 0, count; at < size; at += count) {
        count = pieceBytes(random, size - at);
        assertThat(in.available()).isBetween(0, size - at);
        if (count == 1) {
          data[at] = (byte) in.read();
        } else {
          count = in.read(data, at, count);
          assertThat(count).isPositive();
        }
      }
      assertThat(List.of(in.read(), in.read(new byte[BLOCK]), in.read(data, 0, 0)))
          .containsExactly(-1, -1, 0);
    }
    return data;
  }

  @Test
  void framesEndToEndAreOneStream() throws IOException {
    try (InputStream in = unpacking(joined(joined(PACKED, Codec.pack(new byte[0])), PACKED))) {
      in.skipNBytes(5);
      assertArrayEquals(joined(Arrays.copyOfRange(TEXT, 5, TEXT.length), TEXT), in.readAllBytes());
    }
  }

  @Test
  void aSyncFlushMakesAllReadableWithoutWaitingForMore() throws IOException {
    PipedOutputStream pipe = new PipedOutputStream();
    try (InputStream in = new UnpackInputStream(new PipedInputStream(pipe, BLOCK))) {
      try (OutputStream out = new PackOutputStream(pipe, Codec.packer(), true)) {
        for (int seed = 0; seed < 3; seed++) {
          out.write(prose(500, seed));
          out.flush();
          out.flush();
          assertArrayEquals(prose(500, seed), in.readNBytes(500));
        }
      }
      assertThat(in.read()).isEqualTo(-1);
    }
  }

  @Test
  void finishLeavesTheUnderlyingStreamOpenAndCloseDoesNot() throws IOException {
    Sink sink = new Sink();
    PackOutputStream out = new PackOutputStream(sink);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> out.write(TEXT, 1, TEXT.length));
    out.write(TEXT);
    out.finish();
    out.finish();
    out.flush();
    assertThat(List.of(sink.flushes, sink.closes)).containsExactly(1, 0);
    assertThatIOException().isThrownBy(() -> out.write(1)).withMessageContaining("finished");
    out.close();
    out.close();
    assertThat(sink.closes).isEqualTo(1);
    assertThatIOException().isThrownBy(() -> out.write(TEXT)).withMessageContaining("closed");
    assertArrayEquals(PACKED, sink.written.toByteArray());
  }

  @Test
  void outputWithAHoleGetsNoEndMark() throws IOException {
    Sink sink = new Sink();
    PackOutputStream out = new PackOutputStream(sink, Codec.packer(), true);
    out.write(TEXT);
    sink.failing = true;
    assertThatIOException().isThrownBy(out::flush).withMessage("the disk is full");
    sink.failing = false;
    assertThatIOException().isThrownBy(() -> out.write(1)).withMessageContaining("incomplete");
    assertThatIOException().isThrownBy(out::close).withMessageContaining("incomplete");
    assertThat(List.of(sink.written.size(), sink.closes)).containsExactly(0, 1);
  }

  @Test
  void damageComesAfterTheSoundBlocksAndStays() throws IOException {
    try (InputStream in = unpacking(flipped(PACKED, PACKED.length - 3000))) {
      assertArrayEquals(Arrays.copyOf(TEXT, 2 * BLOCK), in.readNBytes(2 * BLOCK));
      for (int again = 0; again < 2; again++) {
        assertThatIOException()
            .isThrownBy(in::read)
            .withMessageContaining("block 2")
            .withCauseInstanceOf(DamagedDataException.class);
      }
    }
    for (int kept : new int[] {0, 3, 8, PACKED.length / 2, PACKED.length - 20, PACKED.length - 1}) {
      assertThatThrownBy(unpacking(Arrays.copyOf(PACKED, kept))::readAllBytes)
          .isInstanceOf(EOFException.class);
    }
    assertThatIOException().isThrownBy(unpacking(joined(PACKED, TEXT))::readAllBytes);
  }

  @Test
  void closingDuringAReadEndsItCleanly() throws IOException {
    AtomicReference<InputStream> reader = new AtomicReference<>(InputStream.nullInputStream());
    InputStream closing =
        new FilterInputStream(new ByteArrayInputStream(PACKED)) {
          @Override
          public int read(byte[] to, int offset, int length) throws IOException {
            reader.getAndSet(InputStream.nullInputStream()).close();
            return super.read(to, offset, length);
          }
        };
    InputStream in = new UnpackInputStream(closing);
    reader.set(in);
    assertThatIOException().isThrownBy(in::read).withMessage("the stream is closed");
    assertThatIOException().isThrownBy(in::available).withMessage("the stream is closed");
    in.close();
  }

  @Test
  void aStreamKeepsItsEngineAndDictionary() throws IOException {
    Sink sink = new Sink();
    OutputStream out;
    try (Engine engine = Cleat.open("host");
        PackDictionary dictionary = PackDictionary.train(TEXT)) {
      out = new PackOutputStream(sink, Codec.packer().on(engine).storing(dictionary), true);
    }
    out.write(TEXT);
    out.flush();
    out.write(TEXT);
    out.close();
    assertArrayEquals(joined(TEXT, TEXT), Codec.unpack(sink.written.toByteArray()));
  }
}
