package cleat.mem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.Cleat;
import cleat.internal.Platform;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappedFileTest {
  @Test
  void writesReachTheFileUntilItIsClosed(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("keys"), new byte[] {3, 1, 2});
    ByteBuffer view;
    try (ByteArray array = ByteArray.mapWritable(file)) {
      Cleat.sort(array);
      array.slice(1, 2).flush();
      view = array.asBuffer();
    }
    view.put(0, (byte) 99);
    assertThat(Files.readAllBytes(file)).containsExactly(1, 2, 3);
  }

  @Test
  void aFileIsCreatedOrGrownButNeverCut(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new");
    try (ShortArray array = ShortArray.mapWritable(file, 2)) {
      array.fill((short) 0x0101);
    }
    ShortArray.mapWritable(file, 3).close();
    try (ShortArray array = ShortArray.mapWritable(file, 1)) {
      assertThat(array.length()).isEqualTo(1);
    }
    assertThat(Files.readAllBytes(file)).containsExactly(1, 1, 1, 1, 0, 0);
  }

  @Test
  void aReadOnlyFileRefusesEveryWrite(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("text"), new byte[] {3, 1, 2});
    ByteArray array = ByteArray.map(file);
    ByteBuffer view = array.asBuffer();
    List<ThrowingCallable> writes =
        List.of(
            () -> array.set(0, (byte) 0),
            () -> array.slice(1, 2).set(0L, (byte) 0),
            () -> array.copyFrom(0, new byte[1], 0, 1),
            () -> array.fill((byte) 0),
            () -> array.add(array),
            () -> Cleat.sort(array),
            () -> view.put(0, (byte) 0));
    writes.forEach(w -> assertThatThrownBy(w).isInstanceOf(UnsupportedOperationException.class));
    assertThat(array.sum()).isEqualTo(6);

    array.close();
    assertThatIllegalStateException().isThrownBy(array::sum);
    assertThat(view.get(0)).isZero();
  }

  @Test
  void aFileMayBeEmptyOrLargerThanABuffer(@TempDir Path folder) throws IOException {
    Path file = Files.createFile(folder.resolve("sparse"));
    assertThat(LongArray.map(file).toArray()).isEmpty();
    assumeFalse(Platform.IS_32_BIT, "the JVM has 32 bits");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.seek(5L << 30);
      sparse.writeLong(-1);
    }
    try (LongArray array = LongArray.map(file)) {
      assertThat(array.get(array.length() - 1)).isEqualTo(-1);
    }
  }

  @Test
  void aFileThatWasCutShortNeverReachesNativeCode(@TempDir Path folder) throws IOException {
    String[] kernel = System.getProperty("os.version").split("\\D+", -1);
    assumeTrue(
        Integer.parseInt(kernel[0]) * 100 + Integer.parseInt(kernel[1]) >= 514,
        "Linux can tell from 5.14 on");
    Path file = Files.write(folder.resolve("log"), new byte[1 << 20]);
    try (ByteArray array = ByteArray.map(file)) {
      Files.write(file, new byte[1]);
      assertThatThrownBy(array::sum)
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void whatCannotBeMappedIsNamed(@TempDir Path folder) throws IOException {
    Path missing = folder.resolve("missing");
    assertThatThrownBy(() -> IntArray.map(missing)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> IntArray.mapWritable(missing)).isInstanceOf(NoSuchFileException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> IntArray.mapWritable(missing, -1));
    assertThat(missing).doesNotExist();
    assertThatThrownBy(() -> IntArray.map(folder)).hasMessageContaining("regular file");
    Path odd = Files.write(folder.resolve("odd"), new byte[7]);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> IntArray.map(odd))
        .withMessageContaining("7 bytes");
  }
}
