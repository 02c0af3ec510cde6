package cleat.text;

import static cleat.text.Samples.BLOCK;
import static cleat.text.Samples.checkedIn;
import static cleat.text.Samples.flipped;
import static cleat.text.Samples.joined;
import static cleat.text.Samples.noise;
import static cleat.text.Samples.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import cleat.Cleat;
import cleat.Engine;
import cleat.Engines;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.zip.CRC32;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodecTest {
  private static final byte[] TEXT = prose(3 * BLOCK + 77, 1);
  private static final byte[] PACKED = Codec.pack(TEXT);

  private static void assertDamaged(ThrowingCallable call, String cause) {
    assertThatThrownBy(call).isInstanceOf(DamagedDataException.class).hasMessageContaining(cause);
  }

  @Test
  void everySizeComesBackWithinTheBound() {
    for (int size : new int[] {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, (5 << 20) + 3}) {
      for (byte[] data : List.of(prose(size, 2), noise(size))) {
        byte[] packed = Codec.pack(data);
        assertThat((long) packed.length).isLessThanOrEqualTo(Codec.bound(size));
        assertArrayEquals(data, Codec.unpack(packed));
      }
      assertThat(Codec.bound(size)).isLessThanOrEqualTo(size + size / 1000 + 64);
    }
    assertThat(PACKED.length).isLessThan(TEXT.length / 2);
    assertArrayEquals(joined(TEXT, TEXT), Codec.unpack(joined(PACKED, PACKED)));
    assertThatIllegalArgumentException().isThrownBy(() -> Codec.bound(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> Codec.bound(Long.MAX_VALUE));
  }

  @Test
  void theCapIsExact() {
    assertThat(Codec.packer().unpackedSize(PACKED)).isEqualTo(TEXT.length);
    assertArrayEquals(TEXT, Codec.unpack(PACKED, TEXT.length));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.unpack(PACKED, TEXT.length - 1))
        .withMessageContaining(TEXT.length + " bytes, which is more than the cap");
  }

  @Test
  void anyFlippedBitOrMissingEndIsNamed() {
    byte[] small = Codec.pack(prose(3000, 3));
    for (int at = 0; at < small.length; at += at < 40 || at > small.length - 40 ? 1 : 17) {
      byte[] damaged = flipped(small, at);
      byte[] cut = Arrays.copyOf(small, at);
      assertDamaged(() -> Codec.unpack(damaged), "damaged");
      assertDamaged(() -> Codec.unpack(cut), "cut short");
    }
    assertDamaged(() -> Codec.unpack(flipped(PACKED, PACKED.length - 3000)), "block 2");
    assertDamaged(() -> Codec.unpack(flipped(PACKED, 7)), "newer Cleat");
  }

  /** The sums are of what the reference decoder reads. */
  @Test
  void theCheckedInSamplesOpen() throws IOException {
    CRC32 sum = new CRC32();
    try (PackDictionary shared = PackDictionary.load(checkedIn("version-1.dictionary"))) {
      sum.update(Codec.packer().sharing(shared).unpack(checkedIn("version-1.cleat")));
      assertThat(sum.getValue()).isEqualTo(0x7C51CDA9L);
      assertArrayEquals(checkedIn("version-1.dictionary"), shared.save());
    }
    try (PackedTable table = PackedTable.load(checkedIn("version-1.table"))) {
      sum.reset();
      for (long row = 0; row < table.size(); row++) {
        sum.update(table.getBytes(row));
        sum.update('\n');
      }
      assertThat(sum.getValue()).isEqualTo(0x65F8681BL);
    }
  }

  @Test
  void aSharedDictionaryIsNeededAndAStoredOneIsNot() {
    byte[] small = prose(1000, 4);
    try (PackDictionary dictionary = PackDictionary.train(TEXT);
        PackDictionary loaded = PackDictionary.load(dictionary.save());
        PackDictionary other = Codec.packer().train(prose(BLOCK, 5), 12)) {
      byte[] packed = Codec.packer().sharing(dictionary).pack(small);
      assertThat(packed.length).isLessThan(Codec.pack(small).length / 2);
      assertArrayEquals(small, Codec.packer().sharing(loaded).unpack(packed));
      assertDamaged(() -> Codec.unpack(packed), "%08x".formatted(dictionary.id()));
      assertDamaged(() -> Codec.packer().sharing(other).unpack(packed), "wrong dictionary");
      assertArrayEquals(small, Codec.unpack(Codec.packer().storing(dictionary).pack(small)));
      assertDamaged(() -> PackDictionary.load(flipped(dictionary.save(), 99)), "damaged");
      assertThatIllegalArgumentException().isThrownBy(() -> Codec.packer().train(TEXT, 13));
    }
  }

  @Test
  void wordsAreAStartForTraining() {
    try (StringTable words = StringTable.of(Samples.WORDS);
        PackDictionary dictionary = PackDictionary.of(words)) {
      byte[] packed = Codec.packer().extending(dictionary).pack(TEXT);
      assertThat(packed.length).isLessThan(Codec.packer().storing(dictionary).pack(TEXT).length);
      assertArrayEquals(TEXT, Codec.unpack(packed));
    }
  }

  @Test
  void closingDuringUseLetsTheRunningCallFinish() throws InterruptedException {
    PackDictionary dictionary = PackDictionary.train(TEXT);
    Packer packer = Codec.packer().sharing(dictionary);
    byte[] expected = packer.pack(TEXT);
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<Void> user =
        CompletableFuture.runAsync(
            () -> {
              while (true) {
                started.countDown();
                assertArrayEquals(expected, packer.pack(TEXT));
              }
            });
    started.await();
    dictionary.close();
    assertThatThrownBy(user::join).cause().hasMessage("the dictionary is closed");
  }

  @Test
  void rangesComeFromArraysAndFiles(@TempDir Path folder) throws IOException {
    byte[] data = joined(TEXT, noise(5 << 20));
    byte[] packed = joined(PACKED, Codec.pack(noise(5 << 20)));
    Path path = Files.write(folder.resolve("a.cleat"), packed);
    for (PackedFile file : List.of(PackedFile.wrap(packed), PackedFile.open(path))) {
      assertThat(file.size()).isEqualTo(data.length);
      int[][] ranges = {{0, 0}, {BLOCK - 1, 2}, {5, data.length - 6}, {data.length - 1, 1}};
      for (int[] range : ranges) {
        assertArrayEquals(
            Arrays.copyOfRange(data, range[0], range[0] + range[1]), file.read(range[0], range[1]));
      }
      byte[] part = new byte[4];
      file.read(9, part, 1, 2);
      assertThat(part).containsExactly(0, data[9], data[10], 0);
      assertThatIndexOutOfBoundsException().isThrownBy(() -> file.read(data.length, 1));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> file.read(0, part, 3, 2));
      file.close();
      assertThatIllegalStateException().isThrownBy(() -> file.read(0, 1));
    }
  }

  @Test
  void damageToAFileSpoilsOnlyItsBlock(@TempDir Path folder) throws IOException {
    Path path = Files.write(folder.resolve("a.cleat"), flipped(PACKED, PACKED.length - 3000));
    try (PackedFile file = PackedFile.open(path)) {
      assertThatIOException()
          .isThrownBy(() -> file.read(2 * BLOCK, 1))
          .withMessageContaining("a.cleat: block 2");
      assertArrayEquals(Arrays.copyOf(TEXT, 9), file.read(0, 9));
      Files.write(path, new byte[9]);
      assertThatIOException()
          .isThrownBy(() -> file.read(BLOCK, 1))
          .withMessageContaining("shorter");
    }
    assertThatIOException()
        .isThrownBy(() -> PackedFile.open(path))
        .withMessageContaining("not packed");
    assertThatIOException()
        .isThrownBy(() -> PackedFile.open(folder))
        .withMessageContaining("regular");
    assertThatThrownBy(() -> PackedFile.open(folder.resolve("none")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void eachRowOfATableUnpacksAlone() {
    List<byte[]> rows = new ArrayList<>(List.of(new byte[0], noise(40), prose(BLOCK + 1, 6)));
    for (int row = 0; row < 60; row++) {
      rows.add(prose(row < 30 ? row : 980 + row, row));
    }
    byte[] saved;
    try (StringTable plain = StringTable.ofBytes(rows);
        PackedTable table = PackedTable.of(plain)) {
      saved = table.save();
    }
    assertThat(saved.length).isLessThan(rows.stream().mapToInt(row -> row.length).sum() / 2);
    assertDamaged(() -> PackedTable.load(flipped(saved, saved.length / 2)), "damaged");
    PackedTable table = PackedTable.load(saved);
    try (StringTable all = table.unpack()) {
      assertThat(table.size()).isEqualTo(rows.size()).isEqualTo(all.size());
      for (int row = 0; row < rows.size(); row++) {
        assertArrayEquals(rows.get(row), table.getBytes(row));
        assertThat(table.get(row)).isEqualTo(all.get(row));
      }
    }
    assertThatIndexOutOfBoundsException().isThrownBy(() -> table.get(rows.size()));
    table.close();
    assertThatIllegalStateException().isThrownBy(() -> table.get(0));
  }

  @Test
  void aDeviceWritesTheHostsBytesAndKeepsTextToItself() {
    Engines.openOrSkip("opencl-cpu").close();
    try (CLContext context = CLContext.create("opencl-cpu");
        CLCommandQueue queue = context.createQueue();
        Engine engine = Engine.wrap(queue)) {
      Packer packer = Codec.packer().on(engine);
      assertArrayEquals(PACKED, packer.pack(TEXT));
      assertThat(Cleat.lastChoice().engine()).isEqualTo(engine.name());
      assertArrayEquals(TEXT, packer.unpack(PACKED));

      CLBuffer packed = context.createBuffer(packer.bound(TEXT.length));
      long bytes = packer.pack(context.upload(TEXT), TEXT.length, packed);
      assertThat(bytes).isEqualTo(PACKED.length);
      CLBuffer text = context.createBuffer(packer.unpackedSize(packed, bytes));
      assertThat(packer.unpack(packed, bytes, text)).isEqualTo(TEXT.length);
      byte[] back = new byte[TEXT.length];
      queue.read(text, back);
      assertArrayEquals(TEXT, back);

      CLBuffer damaged = context.upload(flipped(PACKED, PACKED.length - 3000));
      assertDamaged(() -> packer.unpack(damaged, bytes, text), "block 2");
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> packer.unpack(damaged, bytes + 1, text));
      assertThatIllegalArgumentException().isThrownBy(() -> packer.unpack(packed, bytes, damaged));
      assertThatIllegalStateException()
          .isThrownBy(() -> Codec.packer().unpack(packed, bytes, text))
          .withMessageContaining("Engine.wrap");
    }
  }
}
