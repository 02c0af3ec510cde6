package cleat.mem;

import static cleat.mem.StructTest.LAYOUT;
import static cleat.mem.StructTest.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.Range;
import cleat.mem.StructTest.Everything;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The device's compiler is the reference for layouts. */
class StructOnDeviceTest {
  private static final int RANDOM_RECORDS = 60;

  @Test
  void theDeviceAgreesOnARecordOfEveryKindOfField() {
    assertDeviceAgrees(List.of(Everything.class, StructTest.Inner.class));
  }

  @Test
  void theDeviceAgreesOnRandomRecords(@TempDir Path folder) throws Exception {
    Optional<ToolProvider> javac = ToolProvider.findFirst("javac");
    assumeTrue(javac.isPresent(), "this Java runtime has no compiler");
    Path source = Files.writeString(folder.resolve("Records.java"), randomRecords(new Random(9)));
    String[] arguments = {
      "-proc:none", "-nowarn", "-cp", ChildJvm.CLASSES.toString(), source.toString()
    };
    assertThat(javac.orElseThrow().run(System.out, System.err, arguments)).isZero();

    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader())) {
      List<Class<? extends Record>> types = new ArrayList<>();
      for (int i = 0; i < RANDOM_RECORDS; i++) {
        types.add(loader.loadClass("R" + i).asSubclass(Record.class));
      }
      assertDeviceAgrees(types);
    }
  }

  private static String randomRecords(Random random) {
    String[] scalars = {"boolean", "byte", "short", "char", "int", "long", "float", "double"};
    String[] lanes = {"Byte", "Short", "Int", "Long", "Float", "Double"};
    int[] widths = {2, 3, 3, 4, 8, 16};
    StringBuilder source = new StringBuilder("import cleat.cl.*; import cleat.mem.*;\n");
    for (int i = 0; i < RANDOM_RECORDS; i++) {
      List<String> fields = new ArrayList<>();
      for (int count = 1 + random.nextInt(6); fields.size() < count; ) {
        int choice = random.nextInt(i == 0 ? 4 : 5);
        String type =
            choice < 3
                ? scalars[random.nextInt(scalars.length)]
                : choice == 3
                    ? lanes[random.nextInt(lanes.length)] + widths[random.nextInt(widths.length)]
                    : "R" + random.nextInt(Math.min(i, 20));
        if (random.nextInt(4) == 0) {
          type = "@Length(" + (1 + random.nextInt(3)) + ") " + type + "[]";
        }
        fields.add(type + " f" + fields.size());
      }
      source.append("record R" + i + "(" + String.join(", ", fields) + ") {}\n");
    }
    return source.toString();
  }

  private static void assertDeviceAgrees(List<Class<? extends Record>> types) {
    StringBuilder source = new StringBuilder();
    Map<String, Integer> expected = new LinkedHashMap<>();
    for (Class<? extends Record> type : types) {
      StructLayout<?> layout = StructLayout.of(type);
      String name = layout.name();
      source.append(layout.typedef());
      expected.put("sizeof(" + name + ")", layout.byteSize());
      expected.put("__alignof__(" + name + ")", layout.alignment());
      for (RecordComponent field : type.getRecordComponents()) {
        expected.put(
            "OFFSET(" + name + ", " + field.getName() + ")",
            layout.field(field.getName()).offset());
      }
    }
    source
        .append(
            "#define OFFSET(T, f) ((global char *)&((global T *)out)->f - (global char *)out)\n")
        .append("kernel void report(global int *out) {\n  int n = 0;\n");
    expected.keySet().forEach(figure -> source.append("  out[n++] = " + figure + ";\n"));

    int[] figures = new int[expected.size()];
    try (CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      CLBuffer out = context.upload(figures);
      queue.launch(context.build(source + "}\n").kernel("report"), Range.of(1), out);
      queue.read(out, figures);
    }
    Map<String, Integer> reported = new LinkedHashMap<>();
    expected.keySet().forEach(figure -> reported.put(figure, figures[reported.size()]));
    assertThat(reported).isEqualTo(expected);
  }

  @Test
  void aKernelTakesStructsInABufferAndByValue() {
    String source =
        """
        kernel void mix_in(global Everything *all, Everything other) {
          global Everything *one = all + get_global_id(0);
          one->grid[0][1] = other.position.z + other.colour.y + one->pair[1].big + other.letter;
        }
        """;
    try (CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      StructArray<Everything> array = StructArray.allocate(context, LAYOUT, 2);
      array.set(0, sample(1));
      array.set(1, sample(2));
      CLBuffer buffer = context.upload(array);
      queue.launch(
          context.build(LAYOUT.typedef() + source).kernel("mix_in"),
          Range.of(2),
          buffer,
          LAYOUT.valueOf(sample(10)));
      queue.read(buffer, array);
      assertThat(array.get(1))
          .usingRecursiveComparison()
          .isEqualTo(sample(2, new int[] {1, 12 - 2 - 2 + 0xffee, 3}, new int[] {4, 5, 2}));
    }
  }
}
