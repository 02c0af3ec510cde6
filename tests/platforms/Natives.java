import cleat.Cleat;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.Range;
import cleat.mem.IntArray;
import cleat.text.Codec;
import cleat.text.MatchMode;
import cleat.text.PackedFile;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;

/**
 * Uses each part of a platform's JNI glue, briefly enough for an emulator. Only with {@code
 * -Dkernel=true} does it need a driver.
 */
public final class Natives {
  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory(Path.of("."), "natives");
    allocate();
    sort(folder);
    matchAndPack(folder);
    if ("32".equals(System.getProperty("sun.arch.data.model"))) {
      refuseWideSizes(folder);
    }
    if (Boolean.getBoolean("kernel")) {
      runKernel();
    }
    String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    System.out.println("Java works on " + platform);
  }

  private static void allocate() {
    // Each size is allocated in another way, and the second round reuses what the first gave back.
    for (int length : new int[] {10, 20_000, 3_000_000, 10, 20_000, 3_000_000}) {
      try (IntArray array = IntArray.allocate(length)) {
        check(array.get(length - 1) == 0, "new memory is zero");
        array.set(length - 1, -1);
      }
    }
  }

  private static void sort(Path folder) throws IOException {
    int[] keys = new Random(1).ints(20_000).toArray();
    int[] sorted = keys.clone();
    Arrays.sort(sorted);
    Path file = Files.createFile(folder.resolve("keys"));
    try (IntArray mapped = IntArray.mapWritable(file, keys.length)) {
      for (int i = 0; i < keys.length; i++) {
        mapped.set(i, keys[i]);
      }
      Cleat.sort(mapped);
      mapped.flush();
    }
    try (IntArray mapped = IntArray.map(file)) {
      check(Arrays.equals(mapped.toArray(), sorted), "a mapped file is sorted");
    }
    Cleat.sort(keys);
    check(Arrays.equals(keys, sorted), "an array is sorted");
  }

  private static void matchAndPack(Path folder) throws IOException {
    Path list = Files.writeString(folder.resolve("w\u00f6rter \u65e5\u672c"), "disk\r\nerror\n");
    try (StringTable words = StringTable.lines(list);
        WordMatcher matcher = WordMatcher.ignoringCase(words)) {
      check(matcher.count("ERROR: disk full", MatchMode.ALL) == 2, "words are found");
    }
    byte[] text = "the disk is full\n".repeat(1000).getBytes(StandardCharsets.UTF_8);
    byte[] packed = Codec.pack(text);
    check(packed.length < text.length / 2, "text shrinks");
    check(Arrays.equals(Codec.unpack(packed), text), "text comes back");
  }

  /** Cut to 32 bits, each of these would be a small size, and succeed. */
  private static void refuseWideSizes(Path folder) throws IOException {
    long wide = (1L << 32) + 64;
    Path file = folder.resolve("sparse");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(wide);
    }
    checkRefused(() -> IntArray.allocate(wide), "no memory holds");
    checkRefused(() -> IntArray.map(file), "this JVM maps");
    checkRefused(() -> PackedFile.open(file), "below 4 GiB");
    checkRefused(() -> Codec.bound(wide), "out of range");
    checkRefused(() -> Range.of(wide), "cannot have");
    Files.delete(file);
  }

  private static void checkRefused(Callable<?> call, String words) {
    try {
      throw new AssertionError("not refused: " + call.call());
    } catch (Exception e) {
      check(e.getMessage().contains(words), e + " says \"" + words + "\"");
    }
  }

  private static void runKernel() {
    int[] values = {3, 1, 2};
    try (CLContext cl = CLContext.create()) {
      CLCommandQueue queue = cl.createQueue();
      CLBuffer data = cl.upload(values);
      String source = "kernel void scale(global int *p, int by) { p[get_global_id(0)] *= by; }";
      queue.launch(cl.build(source).kernel("scale"), Range.of(3), data, 5);
      queue.read(data, values);
    }
    check(Arrays.equals(values, new int[] {15, 5, 10}), "a kernel runs");
  }

  private static void check(boolean claim, String meaning) {
    if (!claim) {
      throw new AssertionError("not so: " + meaning);
    }
  }
}
