package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class SortPropertiesTest {
  /** The extremes of each type; as floats, both zeros, both infinities and NaNs of both signs. */
  private static final long[] SPECIAL = {
    0,
    -1,
    Long.MIN_VALUE,
    Long.MAX_VALUE,
    0x7f80_0000L << 32,
    0xff80_0000L << 32,
    0x7ff0_0000L << 32,
    0xfff0_0000L << 32,
    0x7ffc_1234L << 32,
  };

  enum Values {
    ANY,
    SPECIAL,
    SOME_SPECIAL,
    ZEROS,
    FEW,
    EQUAL
  }

  /** The range is {@code runs} runs, each in either direction, and then {@code tail} loose keys. */
  record Case(Element type, Values values, int length, int margin, int runs, int tail, long seed) {
    void check(Object sorter) {
      SplittableRandom random = new SplittableRandom(seed);
      Object array = type.arrayOf(random.longs(length + 2L * margin).map(this::key).toArray());
      int ordered = Math.max(0, length - tail);
      int from = margin;
      for (int run = runs; run > 0; run--) {
        int to = run == 1 ? margin + ordered : random.nextInt(from, margin + ordered + 1);
        to = run == 1 ? to : from + (to - from) * 2 / run;
        type.sort(Arrays.class, array, from, to);
        if (random.nextBoolean()) {
          type.reverse(array, from, to);
        }
        from = to;
      }
      int[] range = margin == 0 ? new int[0] : new int[] {margin, margin + length};
      assertThat(type.sortsLikeTheJdk(sorter, array, range)).as("%s", this).isTrue();
    }

    private long key(long random) {
      long special = SPECIAL[Math.floorMod(random, SPECIAL.length)];
      return switch (values) {
        case ANY -> random;
        case SPECIAL -> special;
        case SOME_SPECIAL -> random % 16 == 0 ? special : random;
        case ZEROS -> random & Long.MIN_VALUE;
        case FEW -> (random % (2 + (seed & 7))) << 58;
        case EQUAL -> SPECIAL[Math.floorMod(seed, SPECIAL.length)];
      };
    }
  }

  @Provide
  Arbitrary<Case> cases() {
    Arbitrary<Integer> lengths =
        Arbitraries.oneOf(
            Arbitraries.integers().between(0, 70),
            Arbitraries.integers().between(70, 20_000),
            Combinators.combine(
                    Arbitraries.integers().between(6, 14), Arbitraries.integers().between(-1, 1))
                .as((power, offset) -> (1 << power) + offset));
    return Combinators.combine(
            Arbitraries.of(Element.class),
            Arbitraries.of(Values.class),
            lengths,
            Arbitraries.of(0, 1, 37),
            Arbitraries.of(0, 0, 0, 1, 1, 2, 3, 7, 8, 9, 16, 17, 40),
            Arbitraries.of(0, 0, 1, 100, 1000),
            Arbitraries.longs())
        .as(Case::new);
  }

  @Property(seed = "1", tries = 3000)
  void cleatSortsLikeTheJdk(@ForAll("cases") Case input) {
    input.check(Cleat.class);
  }

  @Property(seed = "2", tries = 500)
  void theHostSortsLikeTheJdk(@ForAll("cases") Case input) {
    try (Engine host = Cleat.open("host")) {
      input.check(host);
    }
  }

  /** Many cases to a try, because each engine builds its kernels. */
  @Property(seed = "3", tries = 1, shrinking = ShrinkingMode.OFF)
  void aDeviceSortsLikeTheJdk(@ForAll("batches") List<Case> inputs) {
    try (Engine device = Engines.openOrSkip("opencl-cpu")) {
      for (Case input : inputs) {
        input.check(device);
        assertThat(Cleat.lastChoice().engine()).as("%s", input).isEqualTo(device.name());
      }
    }
  }

  @Provide
  Arbitrary<List<Case>> batches() {
    return cases().list().ofSize(200);
  }
}
