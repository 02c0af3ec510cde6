import cleat.Cleat;
import cleat.mem.IntArray;
import cleat.text.MatchMode;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** Uses each part of a platform's JNI glue that needs no driver, briefly enough for an emulator. */
public final class Natives {
  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory(Path.of("."), "natives");
    int[] keys = new Random(1).ints(20_000).toArray();
    int[] sorted = keys.clone();
    Arrays.sort(sorted);

    // Each size is allocated in another way, and the second round reuses what the first gave back.
    for (int length : new int[] {10, 20_000, 3_000_000, 10, 20_000, 3_000_000}) {
      try (IntArray array = IntArray.allocate(length)) {
        check(array.get(length - 1) == 0, "new memory is zero");
        array.set(length - 1, -1);
      }
    }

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

    Path list = Files.writeString(folder.resolve("w\u00f6rter \u65e5\u672c"), "disk\r\nerror\n");
    try (StringTable words = StringTable.lines(list);
        WordMatcher matcher = WordMatcher.ignoringCase(words)) {
      check(matcher.count("ERROR: disk full", MatchMode.ALL) == 2, "words are found");
    }
    String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    System.out.println("Java works on " + platform);
  }

  private static void check(boolean claim, String meaning) {
    if (!claim) {
      throw new AssertionError("not so: " + meaning);
    }
  }
}
