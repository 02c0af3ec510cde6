package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.cl.*;
import cleat.mem.*;
import cleat.text.*;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's snippets, word for word, with what they take for granted and what they claim. */
class ManualTest {
  private static final String SCALE =
      """
      kernel void scale(global float *data, float factor, int count) {
        if (get_global_id(0) < count) data[get_global_id(0)] *= factor;
      }""";

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream realOut = System.out;
  private final InputStream realIn = System.in;

  @BeforeEach
  void catchOutput() {
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
  }

  @AfterEach
  void restoreStreams() {
    System.setOut(realOut);
    System.setIn(realIn);
  }

  private List<String> printedLines() {
    return printed.toString(StandardCharsets.UTF_8).lines().toList();
  }

  private static byte[] bytesOf(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  @Test
  void readme() {
    Devices.contextOrSkip().close();
    String source = SCALE;
    float[] values = {3, 1, 2};
    Cleat.sort(values);

    try (CLContext cl = CLContext.create()) {
      CLCommandQueue queue = cl.createQueue();
      CLBuffer data = cl.upload(values);
      queue.launch(
          cl.build(source).kernel("scale"), Range.of(values.length), data, 2.0f, values.length);
      queue.read(data, values);
    }
    try (CLContext cl = CLContext.create()) {
      CLCommandQueue queue = cl.createQueue();
      CLKernel scale = cl.build(source).kernel("scale");
      CLBuffer data = cl.upload(values);
      queue.launch(scale, Range.of(values.length), data, 2.0f, values.length);
      queue.read(data, values);
    }
    assertThat(values).containsExactly(4, 8, 12);
  }

  @Test
  void engines() {
    int[] values = {3, 1, 2};
    int from = 0;
    int to = 2;
    Cleat.sort(values);
    Cleat.sort(values, from, to);
    try {
      try (Engine gpu = Cleat.open("gpu")) {
        gpu.sort(values);
      }
      System.out.println(Cleat.lastChoice());
      assertThat(printedLines()).singleElement().asString().contains("asked for");
    } catch (CLException none) {
      assertThat(none).hasMessageContaining("GPU");
    }
    assertThat(values).containsExactly(1, 2, 3);
  }

  @Test
  void theSortFamily() {
    double[] prices = {2.5, 1.5, 9};
    int[] ids = {10, 11, 12};
    int[] values = {2, 1, 0};
    int[] offsets = {0, 2, 3};
    int[] counts = {3, 1, 4};
    int[] order = Cleat.argsort(prices);
    Cleat.sortByKey(prices, ids, true);
    Cleat.sortSegments(values, offsets);

    Cleat.exclusiveScan(counts, Operation.SUM);
    long total = Cleat.reduce(counts, Operation.SUM);
    assertThat(new int[][] {order, ids, values, counts})
        .isDeepEqualTo(new int[][] {{1, 0, 2}, {12, 10, 11}, {1, 2, 0}, {0, 3, 4}});
    assertThat(total).isEqualTo(7);
  }

  @Test
  void matching() throws IOException {
    try (StringTable words = StringTable.of(List.of("he", "she", "hers"));
        WordMatcher matcher = WordMatcher.of(words)) {
      Matches found = matcher.find("ushers", MatchMode.ALL);
      for (long i = 0; i < found.size(); i++) {
        System.out.println(words.get(found.word(i)) + " at " + found.start(i));
      }
    }
    System.setIn(new ByteArrayInputStream(bytesOf("ushers")));
    try (StringTable words = StringTable.of(List.of("he"));
        WordMatcher matcher = WordMatcher.of(words)) {
      matcher.scan(
          System.in,
          MatchMode.LEFTMOST_LONGEST,
          (start, end, word) -> {
            System.out.println(start);
            return true;
          });
    }
    assertThat(printedLines()).containsExactlyInAnyOrder("she at 1", "he at 2", "hers at 2", "2");
  }

  @Test
  void matchingOnADevice() {
    try (CLContext context = Devices.contextOrSkip();
        StringTable words = StringTable.of(List.of("he"));
        WordMatcher matcher = WordMatcher.of(words)) {
      CLCommandQueue queue = context.createQueue();
      CLBuffer text = context.upload(bytesOf("ushers"));
      long[] found = new long[3];
      try (Engine engine = Engine.wrap(queue)) {
        WordMatcher onDevice = matcher.on(engine);
        long count = onDevice.count(text, MatchMode.ALL);
        CLBuffer matches = context.createBuffer(24 * count);
        onDevice.findInto(text, MatchMode.ALL, matches);

        queue.read(matches, found);
      }
      assertThat(found).startsWith(2, 4);
    }
  }

  @Test
  void arrays() {
    int n = 20;
    double[] values = new double[n];
    values[0] = 4;
    values[10] = 1;
    try (CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      try (DoubleArray out = DoubleArray.allocate(n);
          DoubleArray in = DoubleArray.copyOf(values)) {
        out.set(0, in.get(0));
        out.add(in);
        Cleat.sort(out.slice(10, 20));
        CLBuffer buffer = context.upload(out);
        queue.read(buffer, in);

        assertThat(in.toArray()).startsWith(8).endsWith(1);
      }
    }
  }

  @Test
  void aLoopOverAnArray() {
    try (IntArray a = IntArray.allocate(2)) {
      for (int i = 0, n = a.intLength(); i < n; i++) a.set(i, a.get(i) + 1);
      assertThat(a.toArray()).containsExactly(1, 1);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Particle(Float3 position, float mass, @Length(4) int[] tags) {}

  @Test
  void structs() {
    String source =
        "kernel void step(global Particle *all, Particle first) { all->mass += first.mass; }";
    List<Particle> list = List.of(new Particle(new Float3(1, 2, 3), 5, new int[4]));
    try (CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      StructLayout<Particle> layout = StructLayout.of(Particle.class);
      CLKernel step = context.build(layout.typedef() + source).kernel("step");

      StructArray<Particle> particles = StructArray.copyOf(layout, list);
      Particle first = particles.get(0);
      StructField<Particle> x = layout.field("position.x");
      particles.setFloat(0, x, particles.getFloat(0, x) + 1);

      queue.launch(
          step, Range.of(particles.length()), context.upload(particles), layout.valueOf(first));
      queue.finish();
      assertThat(particles.get(0).position()).isEqualTo(new Float3(2, 2, 3));
      particles.close();
    }
  }

  /** The methods of Arrow's ArrowBuf and VarCharVector that the snippet calls. */
  private record Memory(ByteBuffer bytes) {
    ByteBuffer nioBuffer(long index, int length) {
      return bytes.slice((int) index, length);
    }
  }

  private record Column(int getValueCount, Memory getOffsetBuffer, Memory getDataBuffer) {}

  @Test
  void anArrowColumnInAKernel() {
    ByteBuffer ends = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder());
    Memory letters = new Memory(ByteBuffer.allocateDirect(5).put(bytesOf("heshe")));
    Column vector = new Column(2, new Memory(ends.putInt(0).putInt(2).putInt(5)), letters);
    int count = vector.getValueCount();
    IntArray offsets = IntArray.wrap(vector.getOffsetBuffer().nioBuffer(0, 4 * (count + 1)));
    ByteArray bytes = ByteArray.wrap(vector.getDataBuffer().nioBuffer(0, offsets.get(count)));
    StringTable table = StringTable.wrap(bytes, offsets);

    String source =
        """
        #include <cleat/strings.h>
        kernel void measure(global const cleat_strings *table, global int *lengths) {
          lengths[get_global_id(0)] = cleat_strings_at(table, get_global_id(0)).length;
        }""";
    try (table;
        CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      CLKernel kernel = context.build(source).kernel("measure");
      int[] lengths = new int[2];
      CLBuffer results = context.upload(lengths);
      queue.launch(kernel, Range.of(table.size()), table.upload(context), results);
      queue.read(results, lengths);
      assertThat(lengths).containsExactly(2, 3);
    }
  }

  @Test
  void packing(@TempDir Path folder) throws IOException {
    byte[] bytes = bytesOf("she sells sea shells; ".repeat(9000));
    Path path = folder.resolve("text.cleat");
    byte[] page;
    byte[] packed = Codec.pack(bytes);
    byte[] back = Codec.unpack(packed, 1 << 30);

    try (OutputStream out = new PackOutputStream(Files.newOutputStream(path))) {
      out.write(bytes);
    }
    try (PackedFile file = PackedFile.open(path)) {
      page = file.read(100_000, 4096);
    }
    assertThat(back).isEqualTo(bytes);
    assertThat(page).isEqualTo(Arrays.copyOfRange(bytes, 100_000, 104_096));

    long count;
    try (CLContext cl = Devices.contextOrSkip();
        StringTable words = StringTable.of(List.of("she"));
        WordMatcher matcher = WordMatcher.of(words)) {
      CLCommandQueue queue = cl.createQueue();
      try (Engine engine = Engine.wrap(queue)) {
        Packer packer = Codec.packer().on(engine);
        CLBuffer text = cl.createBuffer(packer.unpackedSize(packed));
        packer.unpack(cl.upload(packed), packed.length, text);
        count = matcher.on(engine).count(text, MatchMode.ALL);
      }
    }
    assertThat(count).isEqualTo(18_000);
  }
}
