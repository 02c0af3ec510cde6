package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@SuppressWarnings("NullAway.Init")
class LoadingTest {
  private static final String GLUE = "libcleat_jni.so";
  private static final String CORE = "libcleat.so.0";
  private static final String FALLING_BACK = "Cleat falls back on the JDK";

  @TempDir private Path folder;
  private Path temporary;
  private ChildJvm jvm;

  /** Sorts arrays of the given lengths, and prints what happened and which libraries are mapped. */
  static final class Sorts {
    public static void main(String[] args) throws Exception {
      for (String arg : args) {
        try {
          if (arg.equals("open")) {
            Cleat.open("host").close();
          } else if (arg.equals("family")) {
            sortStably();
          } else {
            sort(Cleat.class, Integer.parseInt(arg));
            System.out.println("sorted on " + Cleat.lastChoice().engine());
          }
        } catch (RuntimeException | InvocationTargetException e) {
          System.out.println("refused: " + (e.getCause() == null ? e : e.getCause()));
        }
      }
      mapped("libcleat").forEach(file -> System.out.println("mapped " + file));
    }

    static void sort(Class<?> cleat, int length) throws ReflectiveOperationException {
      int[] keys = new SplittableRandom(1).ints(length).toArray();
      long sum = Arrays.stream(keys).asLongStream().sum();
      cleat.getMethod("sort", int[].class).invoke(null, keys);
      for (int i = 0; i < length; i++) {
        assert i == 0 || keys[i - 1] <= keys[i];
        sum -= keys[i];
      }
      assert sum == 0;
    }

    static void sortStably() {
      long[] keys = LongStream.range(0, 1000).map(i -> i % 10).toArray();
      int[] expected = IntStream.range(0, 1000).map(i -> i % 100 * 10 + i / 100).toArray();
      int[] places = IntStream.range(0, 1000).toArray();
      assert Arrays.equals(Cleat.argsort(keys), expected);
      Cleat.sortByKey(keys, places);
      assert Arrays.equals(places, expected);
      Cleat.sortSegments(places, new int[] {0, 100, 1000}, true);
      assert places[0] == 990 && places[100] == 999;
    }

    static List<String> mapped(String name) throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains(name))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .toList();
    }
  }

  /** Uses Cleat from two class loaders at once, drops both, and goes on from a third. */
  static final class Loaders {
    public static void main(String[] args) throws Exception {
      ClassLoader first = sortInNewLoader();
      ClassLoader second = sortInNewLoader();
      assert Sorts.mapped(GLUE).size() == 2;
      List<WeakReference<ClassLoader>> dropped =
          List.of(new WeakReference<>(first), new WeakReference<>(second));
      first = null;
      second = null;
      while (!dropped.stream().allMatch(loader -> loader.refersTo(null))
          || !Sorts.mapped(GLUE).isEmpty()) {
        System.gc();
        Thread.sleep(10);
      }
      List<String> core = Sorts.mapped(CORE);
      sortInNewLoader();
      assert core.size() == 1 && core.equals(Sorts.mapped(CORE));
    }

    private static ClassLoader sortInNewLoader() throws Exception {
      URL classes = Cleat.class.getProtectionDomain().getCodeSource().getLocation();
      try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
        Class<?> cleat = loader.loadClass("cleat.Cleat");
        Sorts.sort(cleat, 2_000_000);
        ((AutoCloseable) cleat.getMethod("open", String.class).invoke(null, "host")).close();
        return loader;
      }
    }
  }

  /** Drops a loader that has had a small off-heap array, and waits until nothing of it is left. */
  static final class Leftovers {
    public static void main(String[] args) throws Exception {
      long address = useNewLoader(Path.of(args[0]));
      while (isMapped(address)) {
        System.gc();
        Thread.sleep(10);
      }
      try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
        for (Path file : files.toList()) {
          assert !file.toFile().getCanonicalPath().equals(args[0]) : "the jar is still open";
        }
      }
    }

    private static long useNewLoader(Path jar) throws Exception {
      try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
        Class<?> arrays = loader.loadClass("cleat.mem.ByteArray");
        Object array = arrays.getMethod("allocate", long.class).invoke(null, 8192);
        Object view = arrays.getMethod("asByteBuffer").invoke(array);
        Class<?> memory = loader.loadClass("cleat.internal.opencl.Memory");
        long address = (long) memory.getMethod("address", Buffer.class).invoke(null, view);
        assert isMapped(address);
        ((AutoCloseable) array).close();
        return address;
      }
    }

    private static boolean isMapped(long address) throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .map(line -> line.split("[- ]", 3))
          .anyMatch(
              ends ->
                  Long.parseUnsignedLong(ends[0], 16) <= address
                      && address < Long.parseUnsignedLong(ends[1], 16));
    }
  }

  @BeforeEach
  void giveEachJvmItsOwnTemporaryFolder() throws IOException {
    temporary = Files.createDirectory(folder.resolve("temporary")).toRealPath();
    jvm =
        new ChildJvm().option("-Djava.io.tmpdir=" + temporary).environment("CLEAT_DEVICE", "host");
  }

  private static Path natives() throws IOException {
    try (Stream<Path> files = Files.walk(ChildJvm.CLASSES)) {
      return files.filter(file -> file.endsWith(GLUE)).findAny().orElseThrow().resolveSibling("");
    }
  }

  private Path classesWithoutNatives() throws IOException {
    Path copy = folder.resolve("classes");
    try (Stream<Path> files = Files.walk(ChildJvm.CLASSES)) {
      for (Path file : files.filter(file -> !file.toString().contains(".so")).toList()) {
        Files.copy(file, copy.resolve(ChildJvm.CLASSES.relativize(file)));
      }
    }
    return copy;
  }

  @Test
  void loadsFromTheJarAndLeavesNothingBehind() throws Exception {
    assertThat(jvm.run(Sorts.class, "10000").lines().filter(line -> line.startsWith("mapped")))
        .hasSize(2)
        .allMatch(line -> line.contains(temporary.toString()) && line.endsWith("(deleted)"));
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void tinyArraysLoadNothing() throws Exception {
    assertThat(jvm.run(Sorts.class, "0", "20")).contains("sorted on host").doesNotContain("mapped");
  }

  @Test
  void theOverrideComesBeforeTheSystemAndTheSystemBeforeTheJar() throws Exception {
    Files.copy(natives().resolve(GLUE), folder.resolve(GLUE));
    Files.copy(natives().resolve(CORE), folder.resolve(CORE));
    assertThat(jvm.option("-Djava.library.path=" + folder).run(Sorts.class, "10000"))
        .contains("mapped " + folder.toRealPath().resolve(GLUE));
    assertThat(jvm.option("-Dcleat.library.path=" + natives()).run(Sorts.class, "10000"))
        .contains("mapped " + natives().toRealPath().resolve(GLUE));
  }

  @Test
  void aBrokenOverrideGivesWayToTheJar() throws Exception {
    Files.copy(natives().resolve(GLUE), folder.resolve(GLUE));
    assertThat(jvm.option("-Dcleat.library.path=" + folder).run(Sorts.class, "10000", "open"))
        .contains("mapped " + temporary)
        .doesNotContain("refused", FALLING_BACK);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void copesWithoutATemporaryFolderOrAHome() throws Exception {
    jvm.option("-Djava.io.tmpdir=" + folder.resolve("missing")).option("-Duser.home=/proc");
    assertThat(jvm.run(Sorts.class, "10000")).contains("mapped").doesNotContain(FALLING_BACK);
  }

  @Test
  void copesWithANoexecTemporaryFolder() throws Exception {
    Assumptions.assumeTrue(
        Files.readAllLines(Path.of("/proc/mounts")).stream()
            .anyMatch(line -> line.matches("\\S+ /dev/shm \\S+ rw\\S*noexec.*")),
        "/dev/shm is not mounted noexec");
    Path noexec = Files.createTempDirectory(Path.of("/dev/shm"), "loading-test");
    try {
      assertThat(jvm.option("-Djava.io.tmpdir=" + noexec).run(Sorts.class, "10000"))
          .contains("mapped")
          .doesNotContain(noexec.toString(), FALLING_BACK);
    } finally {
      Files.delete(noexec);
    }
  }

  @Test
  void withoutNativesTheJdkSortsAndThatIsLoggedOnce() throws Exception {
    jvm.classes(classesWithoutNatives()).option("-Dcleat.library.path=" + folder.resolve("none"));
    String output = jvm.run(Sorts.class, "10000", "20000", "family", "open");
    assertThat(output).containsOnlyOnce(FALLING_BACK).containsOnlyOnce("refused");
    assertThat(output.substring(output.indexOf("refused")))
        .containsSubsequence(
            "CLException", "cleat.library.path", "none", "java.library.path", "no library for");
  }

  @Test
  @EnabledForJreRange(minVersion = 24)
  void whereNativeAccessIsDeniedTheJdkSorts() throws Exception {
    jvm.without("--enable-native-access=ALL-UNNAMED").option("--illegal-native-access=deny");
    assertThat(jvm.run(Sorts.class, "10000"))
        .contains(FALLING_BACK, "--enable-native-access", "sorted on host");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aDeviceNamedByTheEnvironmentIsStrict() throws Exception {
    assertThat(jvm.environment("CLEAT_DEVICE", "no such device").run(Sorts.class, "2", "10000"))
        .contains("CLException", "no such device")
        .doesNotContain("sorted on");
  }

  @Test
  void classLoadersShareOneCoreAndCanBeDropped() throws Exception {
    assertThat(jvm.run(Loaders.class)).doesNotContain(FALLING_BACK);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aDroppedLoaderLeavesNoAddressesAndNoOpenJar() throws Exception {
    String jar = folder.toRealPath().resolve("cleat.jar").toString();
    String[] packing = {"-c0f", jar, "-C", ChildJvm.CLASSES.toString(), "cleat"};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, packing))
        .isZero();
    jvm.run(Leftovers.class, jar);
  }

  @Test
  void classLoadersShareOneOverride() throws Exception {
    jvm.classes(classesWithoutNatives()).option("-Dcleat.library.path=" + natives());
    assertThat(jvm.run(Loaders.class)).doesNotContain(FALLING_BACK);
  }
}
