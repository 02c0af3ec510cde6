package cleat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cleat.mem.BooleanArray;
import cleat.mem.DoubleArray;
import cleat.mem.FloatArray;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import cleat.mem.StructArray;
import cleat.mem.StructLayout;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The stable and segmented sorts of heap and off-heap arrays. */
class SortFamilyTest {
  /** On both sides of where Java's insertion gives way to its merge, and that to C. */
  private static final int[] LENGTHS = {0, 1, 2, 12, 13, 19, 20, 47, 50, 1500};

  private static final List<Element> PAYLOADS =
      List.of(Element.INT, Element.LONG, Element.FLOAT, Element.DOUBLE);

  /** The ends of each range, both zeros, and NaNs of both signs. */
  private static final long[] SPECIAL = {
    0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0x7ff8000000000000L
  };

  private static Object keysWithTies(Element element, int length) {
    SplittableRandom random = new SplittableRandom(length);
    long[] bits = new long[length];
    Arrays.setAll(
        bits,
        i ->
            random.nextBoolean()
                ? SPECIAL[random.nextInt(SPECIAL.length)]
                : random.nextLong() & 0xff7fffff7fffffffL & -(1L << 20));
    return element.arrayOf(bits);
  }

  /** The JDK's stable sort of boxed indices. */
  @SuppressWarnings("unchecked")
  private static int[] orderOf(Object keys, int from, int to, boolean descending) {
    Comparator<Integer> numbers =
        Comparator.comparing(i -> (Comparable<Object>) Array.get(keys, i));
    Comparator<Integer> nansLast =
        Comparator.comparing(i -> Double.isNaN(Array.getDouble(keys, i)));
    return IntStream.range(from, to)
        .boxed()
        .sorted(nansLast.thenComparing(descending ? numbers.reversed() : numbers))
        .mapToInt(i -> i)
        .toArray();
  }

  private static void assertGathered(Object actual, Object input, int[] order) {
    Object expected = Array.newInstance(input.getClass().componentType(), order.length);
    for (int i = 0; i < order.length; i++) {
      System.arraycopy(input, order[i], expected, i, 1);
    }
    assertThat(Objects.deepEquals(actual, expected))
        .as("%s of %d", input.getClass().getSimpleName(), order.length)
        .isTrue();
  }

  /** Calls the overload for these arrays, and leaves out {@code descending} unless it is set. */
  private static Object call(Object sorter, String name, boolean descending, Object... arrays)
      throws ReflectiveOperationException {
    Class<?> owner = sorter instanceof Class<?> named ? named : sorter.getClass();
    Object[] arguments = Arrays.copyOf(arrays, arrays.length + (descending ? 1 : 0));
    Class<?>[] types = new Class<?>[arguments.length];
    Arrays.setAll(arguments, i -> i < arrays.length ? arrays[i] : true);
    Arrays.setAll(types, i -> i < arrays.length ? arrays[i].getClass() : boolean.class);
    return owner.getMethod(name, types).invoke(sorter, arguments);
  }

  static void checkFamily(Object sorter, Element element, List<Element> payloadTypes, int length)
      throws ReflectiveOperationException {
    Object input = keysWithTies(element, length);
    for (boolean descending : new boolean[] {false, true}) {
      int[] order = orderOf(input, 0, length, descending);
      assertThat((int[]) call(sorter, "argsort", descending, input)).isEqualTo(order);

      for (Element payloadType : payloadTypes) {
        Object given =
            payloadType.arrayOf(
                IntStream.range(0, length).mapToLong(i -> (long) i << 32).toArray());
        Object keys = element.copyOf(input);
        Object payloads = payloadType.copyOf(given);
        call(sorter, "sortByKey", descending, keys, payloads);
        assertGathered(keys, input, order);
        assertGathered(payloads, given, order);
      }

      int[] offsets = {length / 40, length / 9, length / 9, length / 2, length - length / 50};
      int[] moved = IntStream.range(0, length).toArray();
      for (int i = 1; i < offsets.length; i++) {
        int[] segment = orderOf(input, offsets[i - 1], offsets[i], descending);
        System.arraycopy(segment, 0, moved, offsets[i - 1], segment.length);
      }
      Object keys = element.copyOf(input);
      call(sorter, "sortSegments", descending, keys, offsets);
      assertGathered(keys, input, moved);
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyOverloadAgreesWithTheJdk(Element element) throws ReflectiveOperationException {
    try (Engine host = Cleat.open("host")) {
      for (int length : LENGTHS) {
        checkFamily(Cleat.class, element, PAYLOADS, length);
        checkFamily(host, element, PAYLOADS, length);
      }
    }
  }

  @Test
  void aDeviceTakesEveryJobWholeOrInPieces() throws ReflectiveOperationException {
    try (Engine device = Engines.openOrSkip("opencl-cpu")) {
      checkFamily(device, Element.FLOAT, List.of(Element.INT), 5);
      assertThat(Cleat.lastChoice().engine()).isEqualTo(device.name());
      device.setLimit(Engine.Limit.DEVICE_BYTES, 100_000);
      checkFamily(device, Element.FLOAT, List.of(Element.INT), 20_000);
    }
  }

  @Test
  void arraysOfSeveralPiecesAreCopiedWhole() {
    int[] input = new SplittableRandom(1).ints(1_100_000, 0, 1000).toArray();
    long[] packed =
        IntStream.range(0, input.length)
            .mapToLong(i -> (long) input[i] << 32 | i)
            .sorted()
            .toArray();
    int[] order = Arrays.stream(packed).mapToInt(pair -> (int) pair).toArray();
    assertThat(Arrays.mismatch(Cleat.argsort(input), order)).isEqualTo(-1);
    long[] payloads =
        IntStream.range(0, input.length).mapToLong(i -> (long) input[i] << 32 | i).toArray();
    Cleat.sortByKey(input, payloads);
    assertThat(Arrays.mismatch(payloads, packed)).isEqualTo(-1);
  }

  private static void assertRefused(
      Class<? extends Throwable> type, String words, ThrowingCallable call) {
    assertThatThrownBy(call).isExactlyInstanceOf(type).hasMessageContaining(words);
  }

  @Test
  @SuppressWarnings("NullAway")
  void badHeapArraysAreRefusedBeforeAnyChange() {
    int[] keys = {3, 2, 1, 0};
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    assertRefused(NullPointerException.class, "keys", () -> Cleat.argsort((int[]) null));
    assertRefused(
        NullPointerException.class, "payloads", () -> Cleat.sortByKey(keys, (int[]) null));
    assertRefused(NullPointerException.class, "offsets", () -> Cleat.sortSegments(keys, null));
    assertRefused(wrong, "4 keys but 3 payloads", () -> Cleat.sortByKey(keys, new long[3]));
    assertRefused(wrong, "same array", () -> Cleat.sortByKey(keys, keys));
    assertRefused(wrong, "same array", () -> Cleat.sortSegments(keys, keys));
    assertRefused(wrong, "no offsets", () -> Cleat.sortSegments(keys, new int[0]));
    assertRefused(wrong, "offsets[2] is 2", () -> Cleat.sortSegments(keys, new int[] {0, 3, 2}));
    for (int[] offsets : new int[][] {{0, 2, 5}, {-1, 2}, {5}}) {
      assertRefused(
          ArrayIndexOutOfBoundsException.class,
          "for 4 keys",
          () -> Cleat.sortSegments(keys, offsets));
    }
    Engine closed = Cleat.open("host");
    closed.close();
    assertRefused(IllegalStateException.class, "closed", () -> closed.sortByKey(keys, new int[4]));
    assertThat(keys).containsExactly(3, 2, 1, 0);
  }

  record Point(float x, float y, float z) {}

  @Test
  void offHeapArraysSortWhereTheyLie() {
    List<Point> points = List.of(new Point(0, 0, 1), new Point(1, 0, 2), new Point(2, 0, 3));
    try (Engine host = Cleat.open("host");
        DoubleArray keys = DoubleArray.copyOf(new double[] {9, 1, Double.NaN, 1, 5});
        LongArray order = Cleat.argsort(keys);
        LongArray reversed = host.argsort(keys, true);
        StructArray<Point> payloads = StructArray.copyOf(StructLayout.of(Point.class), points);
        IntArray offsets = IntArray.copyOf(new int[] {0, 2, 5});
        LongArray longOffsets = LongArray.copyOf(new long[] {1, 4})) {
      assertThat(order.toArray()).containsExactly(1, 3, 4, 0, 2);
      assertThat(reversed.toArray()).containsExactly(0, 4, 1, 3, 2);
      Cleat.sortByKey(keys.slice(2, 5), payloads, true);
      assertThat(payloads.toList()).containsExactly(points.get(2), points.get(1), points.get(0));
      host.sortSegments(keys, offsets);
      assertThat(keys.toArray()).containsExactly(1, 9, 1, 5, Double.NaN);
      Cleat.sortSegments(keys, longOffsets, true);
      assertThat(keys.toArray()).containsExactly(1, 9, 5, 1, Double.NaN);
    }
  }

  @Test
  void badOffHeapArraysAreRefusedBeforeAnyChange() {
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    FloatArray closed = FloatArray.allocate(4);
    closed.close();
    try (IntArray keys = IntArray.copyOf(new int[] {3, 2, 1, 0});
        IntArray offsets = IntArray.copyOf(new int[] {0, 3, 2, 5});
        BooleanArray flags = BooleanArray.allocate(4)) {
      assertRefused(wrong, "overlap", () -> Cleat.sortByKey(keys.slice(0, 3), keys.slice(1, 4)));
      assertRefused(wrong, "4 keys but 3", () -> Cleat.sortByKey(keys, offsets.slice(0, 3)));
      assertRefused(wrong, "no array of numbers", () -> Cleat.sortByKey(flags, keys));
      assertRefused(wrong, "IntArray or a LongArray", () -> Cleat.sortSegments(keys, flags));
      assertRefused(wrong, "offset", () -> Cleat.sortSegments(keys, offsets.slice(0, 3)));
      assertRefused(
          IndexOutOfBoundsException.class, "is 5", () -> Cleat.sortSegments(keys, offsets));
      assertRefused(IllegalStateException.class, "closed", () -> Cleat.sortByKey(keys, closed));
      assertThat(keys.toArray()).containsExactly(3, 2, 1, 0);
    }
  }
}
