package cleat.foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cleat.Cleat;
import cleat.Engine;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLException;
import cleat.mem.ByteArray;
import cleat.mem.LongArray;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentsTest {
  private static final int[] VALUES = new Random(1).ints(10_000).toArray();

  static CLContext contextOrSkip() {
    try {
      return CLContext.create(
          Objects.requireNonNullElse(System.getenv("CLEAT_DEVICE"), "opencl-cpu"));
    } catch (CLException e) {
      if ("true".equals(System.getenv("CI"))) {
        throw e;
      }
      return Assumptions.abort(e.getMessage());
    }
  }

  @Test
  void aViewSharesAnArrayOfAnySizeAndOutlivesItSafely() throws InterruptedException {
    for (long length : new long[] {0x1000, (1L << 29) + 3}) {
      MemorySegment view;
      try (LongArray array = LongArray.allocate(length)) {
        view = Segments.of(array.slice(1, length));
        view.setAtIndex(JAVA_LONG, length - 2, 77);
        assertThat(view.byteSize()).isEqualTo(8 * (length - 1));
        assertThat(array.get(length - 1)).isEqualTo(77);
      }
      System.gc();
      Thread.sleep(50);
      assertThat(view.getAtIndex(JAVA_LONG, length - 2)).isZero();
    }
  }

  @Test
  void aViewOfAReadOnlyFileIsReadOnly(@TempDir Path folder) throws IOException {
    ByteArray array = ByteArray.map(Files.write(folder.resolve("bytes"), new byte[] {2, 1}));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Segments.sort(Segments.of(array), JAVA_BYTE))
        .withMessageContaining("read-only");
    array.close();
    assertThatIllegalStateException().isThrownBy(() -> Segments.of(array));
  }

  @Test
  void anArrayOnAnArenasBufferEndsWithTheArena() {
    LongArray array;
    try (Arena arena = Arena.ofConfined()) {
      array = LongArray.wrap(arena.allocateFrom(JAVA_LONG, 3, 4).asByteBuffer());
      assertThat(array.sum()).isEqualTo(7);
    }
    assertThatIllegalStateException().isThrownBy(array::sum);
    assertThatIllegalStateException().isThrownBy(() -> array.get(0));
  }

  @Test
  void everyTypeSortsAsItsValuesCompare() {
    for (ValueLayout element :
        List.of(JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE)) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment keys =
            arena.allocate(4L * VALUES.length, 8).copyFrom(MemorySegment.ofArray(VALUES));
        List<Object> expected = elements(keys, element).stream().sorted().toList();
        Segments.sort(keys, element);
        assertThat(elements(keys, element).equals(expected)).as("%s", element).isTrue();
      }
    }
  }

  private static List<Object> elements(MemorySegment keys, ValueLayout element) {
    return keys.elements(element).map(one -> (Object) element.varHandle().get(one, 0L)).toList();
  }

  @Test
  void aSortOnAnEngineRecordsItsChoiceAndRefusesBadSegments() {
    try (Engine host = Cleat.open("host");
        Arena arena = Arena.ofConfined()) {
      MemorySegment keys = arena.allocateFrom(JAVA_INT, VALUES);
      List<Runnable> misuses =
          List.of(
              () -> Segments.sort(host, MemorySegment.ofArray(new int[4]), JAVA_INT),
              () -> Segments.sort(host, keys.asSlice(0, 7), JAVA_INT),
              () -> Segments.sort(host, keys.asSlice(1, 8), JAVA_INT),
              () -> Segments.sort(host, keys, JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN)),
              () -> Segments.sort(host, keys, ADDRESS));
      misuses.forEach(misuse -> assertThatIllegalArgumentException().isThrownBy(misuse::run));
      assertThat(keys.toArray(JAVA_INT)).isEqualTo(VALUES);

      Segments.sort(host, keys, JAVA_INT);
      assertThat(keys.toArray(JAVA_INT)).isEqualTo(Arrays.stream(VALUES).sorted().toArray());
      assertThat(Cleat.lastChoice().engine()).isEqualTo("host");
    }
  }

  @Test
  void transfersTakeOffsetsAndAreChecked() {
    try (CLContext context = contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      CLBuffer buffer = context.upload(new int[] {1, 2, 3, 4});
      MemorySegment three;
      try (Arena arena = Arena.ofConfined()) {
        Segments.write(queue, buffer, 8, arena.allocateFrom(JAVA_INT, 30, 40));
        three = arena.allocate(JAVA_INT, 3);
        Segments.read(queue, buffer, 4, three);
        assertThat(three.toArray(JAVA_INT)).containsExactly(2, 30, 40);
        assertThatIndexOutOfBoundsException()
            .isThrownBy(() -> Segments.read(queue, buffer, 8, three));
        assertThatIllegalArgumentException()
            .isThrownBy(() -> Segments.read(queue, buffer, 0, three.asReadOnly()));
      }
      assertThatIllegalStateException().isThrownBy(() -> Segments.read(queue, buffer, 0, three));
    }
  }

  @Test
  void withoutTheNativeLibraryEachSortSaysSo() throws Exception {
    URL[] path = {locationOf(Cleat.class), locationOf(Segments.class)};
    try (URLClassLoader withoutNatives =
        new URLClassLoader(path, null) {
          @Override
          public @Nullable URL findResource(String name) {
            return null;
          }
        }) {
      Method sort =
          withoutNatives
              .loadClass(Segments.class.getName())
              .getMethod("sort", MemorySegment.class, ValueLayout.class);
      for (int again = 0; again < 2; again++) {
        assertThatThrownBy(() -> sort.invoke(null, Arena.ofAuto().allocate(8, 8), JAVA_INT))
            .cause()
            .hasMessageStartingWith("Cleat's native library did not load");
      }
    }
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  @Test
  void anArenaCannotCloseUnderASort() throws InterruptedException {
    Arena arena = Arena.ofShared();
    MemorySegment keys = arena.allocateFrom(JAVA_LONG, new Random(2).longs(4_000_000).toArray());
    long first = keys.getAtIndex(JAVA_LONG, 0);
    Thread sorter = Thread.ofVirtual().start(() -> Segments.sort(keys, JAVA_LONG));
    while (sorter.isAlive() && keys.getAtIndex(JAVA_LONG, 0) == first) {
      Thread.sleep(0, 100_000);
    }
    try {
      arena.close();
      Assumptions.abort("the sort ended before this thread could race it");
    } catch (IllegalStateException refused) {
      sorter.join();
      assertThat(keys.toArray(JAVA_LONG)).isSorted();
      arena.close();
    }
  }
}
