package cleat.mem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import cleat.cl.Byte3;
import cleat.cl.Double2;
import cleat.cl.Float3;
import cleat.internal.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("ArrayRecordComponent")
class StructTest {
  record Inner(byte small, long big) {}

  record Everything(
      boolean flag,
      Float3 position,
      char letter,
      Byte3 colour,
      @Length(2) Inner[] pair,
      short count,
      @Length({2, 3}) int[][] grid,
      float mass,
      Double2 spin,
      double charge) {}

  static final StructLayout<Everything> LAYOUT = StructLayout.of(Everything.class);

  static Everything sample(int n, int[]... grid) {
    return new Everything(
        n % 2 == 0,
        new Float3(n, n + 1, n + 2),
        '\uffee',
        new Byte3((byte) 1, (byte) -2, (byte) n),
        new Inner[] {new Inner((byte) -n, 1L << 40), new Inner((byte) 5, -n)},
        (short) -300,
        grid.length > 0 ? grid : new int[][] {{1, 2, 3}, {4, 5, n}},
        n / 4f,
        new Double2(0.1, n),
        -n / 3.0);
  }

  @Test
  void theTypedefDeclaresInnerStructsFirst() {
    assertThat(LAYOUT.typedef().replaceAll("#.*\n", ""))
        .isEqualTo(
            """
            typedef struct Inner {
                char small;
                long big;
            } Inner;
            typedef struct Everything {
                uchar flag;
                float3 position;
                ushort letter;
                char3 colour;
                Inner pair[2];
                short count;
                int grid[2][3];
                float mass;
                double2 spin;
                double charge;
            } Everything;
            """);
    assertThat(LAYOUT.byteSize() + " " + LAYOUT.alignment()).isEqualTo("144 16");
  }

  @Test
  void recordsAndFieldsComeBack() {
    try (StructArray<Everything> array =
        StructArray.copyOf(LAYOUT, List.of(sample(1), sample(2)))) {
      assertThat(array.toList())
          .usingRecursiveComparison()
          .isEqualTo(List.of(sample(1), sample(2)));
      StructArray<Everything> last = array.slice(1, 2);
      assertThat(last.getFloat(0, LAYOUT.field("position.z"))).isEqualTo(4);
      assertThat(last.getLong(0, LAYOUT.field("pair[1].big"))).isEqualTo(-2);
      assertThat(last.getBoolean(0, LAYOUT.field("flag"))).isTrue();
      assertThat(last.get(0, LAYOUT.field("grid[1]"))).isEqualTo(new int[] {4, 5, 2});

      last.setInt(0, LAYOUT.field("grid[0][2]"), 30);
      last.set(0, LAYOUT.field("grid[1]"), new int[] {7, 8, 9});
      assertThat(array.get(1))
          .usingRecursiveComparison()
          .isEqualTo(sample(2, new int[] {1, 2, 30}, new int[] {7, 8, 9}));
    }
  }

  @Test
  void anArrayOfStructsMayBeHugeOrAFile(@TempDir Path folder) throws IOException {
    int length = Platform.IS_32_BIT ? 4_200_000 : 20_000_000;
    try (StructArray<Everything> huge = StructArray.allocate(LAYOUT, length)) {
      for (int index : new int[] {(1 << 22) - 1, 1 << 22, length - 1}) {
        huge.set(index, sample(index));
        assertThat(huge.slice(index, index + 1).get(0).position().x()).isEqualTo((float) index);
      }
    }
    Path file = folder.resolve("structs");
    try (StructArray<Everything> stored = StructArray.mapWritable(LAYOUT, file, 3)) {
      stored.set(2, sample(7));
    }
    assertThat(Files.size(file)).isEqualTo(3 * 144);
    assertThat(StructArray.map(LAYOUT, file).get(2).mass()).isEqualTo(1.75f);
  }

  @Test
  void aRefusedAccessIsNamedAndChangesNothing() {
    StructArray<Everything> array = StructArray.copyOf(LAYOUT, List.of(sample(1)));
    StructField<Everything> mass = LAYOUT.field("mass");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array.set(0, sample(2, new int[3], new int[4])))
        .withMessageContaining("Everything.grid has 4 elements");
    assertThatNullPointerException()
        .isThrownBy(() -> array.set(0, sample(2, new int[2][])))
        .withMessageContaining("Everything.grid");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array.setInt(0, mass, 1))
        .withMessage("Everything.mass is of type float, not int");
    assertThatIllegalArgumentException().isThrownBy(() -> array.set(0, mass, 1.0));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> array.setFloat(1, mass, 1));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> array.get(-1));
    for (String path :
        List.of("", "weight", "mass.x", "grid[2]", "grid[-1]", "pair.big", "mass.")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> LAYOUT.field(path))
          .withMessageContaining("no field Everything." + path);
    }
    assertThat(array.get(0)).usingRecursiveComparison().isEqualTo(sample(1));
    array.close();
    assertThatIllegalStateException().isThrownBy(() -> array.getFloat(0, mass));
  }

  record Named(int id, String name) {}

  record Boxed(Integer id) {}

  record Deep(@Length(2) Named[] names) {}

  record Unsized(float[] weights) {}

  record Scalar(@Length(2) float weight) {}

  record Hollow(@Length(0) float[] weights) {}

  record Vast(@Length({1 << 20, 1 << 20}) long[][] cells) {}

  record Node(int value, Node next) {
    record Part(long id) {}
  }

  record Keyword(int local) {}

  record Empty() {
    record Part(int id) {}
  }

  record Twins(Empty.Part first, Node.Part second) {}

  @Test
  void whatNoStructCanHoldIsRefusedByName() {
    Map.<Class<? extends Record>, String>of(
            Deep.class, "Named.name is a reference to java.lang.String",
            Boxed.class, "Boxed.id is a reference",
            Unsized.class, "Unsized.weights is an array, so it needs a @Length",
            Scalar.class, "Scalar.weight has a @Length, but is no array",
            Hollow.class, "Hollow.weights has a @Length of 0",
            Vast.class, "Vast.cells makes its struct larger",
            Node.class, "Node.next makes Node hold itself",
            Keyword.class, "Keyword.local has a name",
            Empty.class, "Empty is empty",
            Twins.class, "would be one struct")
        .forEach(
            (type, message) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> StructLayout.of(type))
                    .withMessageContaining(message));
  }
}
