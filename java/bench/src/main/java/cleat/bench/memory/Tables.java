package cleat.bench.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.text.StringTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** A table of a million strings of 4 to 20 letters, beside encoding them and keeping nothing. */
@State(Scope.Thread)
public class Tables {
  private final List<String> strings = new ArrayList<>();

  /** The first of 26 letters: Latin, and Cyrillic. */
  @Param({"97", "1072"})
  public int alphabet;

  @Setup
  public void setUp() {
    Random random = new Random(1);
    for (int i = 0; i < 1_000_000; i++) {
      int[] letters = random.ints(4 + random.nextInt(17), alphabet, alphabet + 26).toArray();
      strings.add(new String(letters, 0, letters.length));
    }
    System.gc();
  }

  @TearDown
  public void check() {
    try (StringTable table = StringTable.of(strings)) {
      for (int i = 0; i < strings.size(); i++) {
        if (!table.get(i).equals(strings.get(i))) {
          throw new IllegalStateException("string " + i + " is wrong");
        }
      }
    }
  }

  @Benchmark
  public void getBytes(Blackhole sink) {
    for (String string : strings) {
      sink.consume(string.getBytes(UTF_8));
    }
  }

  @Benchmark
  public void table() {
    StringTable.of(strings).close();
  }
}
