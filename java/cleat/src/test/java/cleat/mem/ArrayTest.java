package cleat.mem;

import static cleat.mem.Kind.at;
import static cleat.mem.Kind.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import cleat.Cleat;
import cleat.Engine;
import cleat.internal.Platform;
import cleat.internal.Span;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrayTest {
  @ParameterizedTest
  @EnumSource
  void aNewArrayIsZeroedAndAligned(Kind kind) {
    for (int length : new int[] {0, 1, 1000, 1025, 100_000, (1 << 20) + 1}) {
      try (OffHeapArray array = kind.allocate(length)) {
        assertThat(array.length()).isEqualTo(length);
        assertThat(call(array, "toArray")).isEqualTo(kind.heapArray(length));
        assertThat(Span.of(array).acquire() % 128).isZero();
        Span.of(array).release();
        call(array, "fill", kind.cast(-1));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void elementsSlicesAndCopiesAgreeWithTheHeap(Kind kind) {
    Object model = kind.random(300, 1);
    try (OffHeapArray array = kind.copyOf(model)) {
      OffHeapArray slice = array.slice(10, 200).slice(5, 100);
      assertThat(slice.length()).isEqualTo(95);
      assertThat(call(slice, "get", 3)).isEqualTo(Array.get(model, 18));
      assertThat(call(slice, "get", 94L)).isEqualTo(Array.get(model, 109));

      call(slice, "set", 0, kind.cast(7));
      call(slice, "set", 1L, kind.cast(8));
      Array.set(model, 15, kind.cast(7));
      Array.set(model, 16, kind.cast(8));
      Object other = kind.random(50, 2);
      call(slice, "copyFrom", 60L, other, 15, 35);
      System.arraycopy(other, 15, model, 75, 35);
      assertThat(call(array, "toArray")).isEqualTo(model);

      Object expected = kind.random(50, 2);
      System.arraycopy(model, 20, expected, 2, 40);
      call(slice, "copyTo", 5L, other, 2, 40);
      assertThat(other).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anIndexOutOfRangeIsRefused(Kind kind) {
    try (OffHeapArray array = kind.allocate(30)) {
      OffHeapArray slice = array.slice(10, 20);
      for (Object index : new Object[] {-1, 10, Integer.MAX_VALUE, -1L, 10L, 1L << 32, 1L << 61}) {
        assertThatIndexOutOfBoundsException()
            .isThrownBy(() -> call(slice, "get", index))
            .withMessageContaining(index + " out of bounds for length 10");
        assertThatIndexOutOfBoundsException()
            .isThrownBy(() -> call(slice, "set", index, kind.cast(1)));
      }
      Object values = kind.random(8, 1);
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(5, 11));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(5, 4));
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> call(slice, "copyFrom", 3L, values, 0, 8));
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> call(slice, "copyFrom", 0L, values, 1, 8));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> call(array, "add", slice))
          .withMessageContaining("30 and 10");
      assertThat(call(array, "toArray")).isEqualTo(kind.heapArray(30));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNegativeOrAbsurdLengthIsRefused(Kind kind) {
    for (long length : new long[] {-1, Long.MIN_VALUE, 1L << 47, 1L << 61, Long.MAX_VALUE}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kind.allocate(length))
          .withMessageContaining(Long.toString(length));
    }
  }

  @ParameterizedTest
  @EnumSource
  void updatesGiveWhatJavasArithmeticDoes(Kind kind) {
    Map<String, LongBinaryOperator> operations =
        Map.of(
            "copyFrom", (x, y) -> y,
            "add", (x, y) -> x + y,
            "subtract", (x, y) -> x - y,
            "multiply", (x, y) -> x * y,
            "multiplyAdd", (x, y) -> x + y * 3,
            "scale", (x, y) -> x * 3,
            "fill", (x, y) -> 3);
    Object first = kind.random(301, 1);
    Object second = kind.random(301, 2);
    operations.forEach(
        (name, operation) -> {
          try (OffHeapArray out = kind.copyOf(first);
              OffHeapArray in = kind.copyOf(second)) {
            switch (name) {
              case "scale", "fill" -> call(out, name, kind.cast(3));
              case "multiplyAdd" -> call(out, name, in, kind.cast(3));
              default -> call(out, name, in);
            }
            Object expected = kind.heapArray(301);
            for (int i = 0; i < 301; i++) {
              Array.set(expected, i, kind.cast(operation.applyAsLong(at(first, i), at(second, i))));
            }
            assertThat(call(out, "toArray")).as(name).isEqualTo(expected);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void reductionsGiveWhatStreamsDo(Kind kind) {
    Object first = kind.random(301, 1);
    Object second = kind.random(301, 2);
    var statistics = IntStream.range(0, 301).mapToLong(i -> at(first, i)).summaryStatistics();
    try (OffHeapArray a = kind.copyOf(first);
        OffHeapArray b = kind.copyOf(second)) {
      assertThat(((Number) call(a, "sum")).longValue()).isEqualTo(statistics.getSum());
      assertThat(((Number) call(a, "dot", b)).longValue())
          .isEqualTo(IntStream.range(0, 301).mapToLong(i -> at(first, i) * at(second, i)).sum());
      assertThat(call(a, "min")).isEqualTo(kind.cast(statistics.getMin()));
      assertThat(call(a, "max")).isEqualTo(kind.cast(statistics.getMax()));
      assertThatThrownBy(() -> call(a.slice(4, 4), "min"))
          .isInstanceOf(NoSuchElementException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSliceSortsInPlace(Kind kind) {
    Object model = kind.random(5000, 1);
    try (OffHeapArray array = kind.copyOf(model);
        Engine host = Cleat.open("host")) {
      call(Cleat.class, "sort", array.slice(3, 2000));
      call(host, "sort", array.slice(2500, 4999));
      call(Arrays.class, "sort", model, 3, 2000);
      call(Arrays.class, "sort", model, 2500, 4999);
      assertThat(call(array, "toArray")).isEqualTo(model);
    }
  }

  @Test
  void viewsAndWrappedBuffersShareTheMemory() {
    try (IntArray array = IntArray.copyOf(new int[] {1, 2, 3, 4})) {
      array.slice(1, 3).asBuffer().put(1, 30);
      assertThat(array.asByteBuffer().getInt(8)).isEqualTo(30);
    }
    ByteBuffer buffer = ByteBuffer.allocateDirect(24).order(ByteOrder.nativeOrder());
    try (IntArray array = IntArray.wrap(buffer.position(8))) {
      array.fill(5);
      assertThat(array.length()).isEqualTo(4);
    }
    assertThat(buffer.getInt(4) + " " + buffer.getInt(8)).isEqualTo("0 5");
    assertThat(IntArray.wrap(buffer.asReadOnlyBuffer()).isReadOnly()).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> IntArray.wrap(ByteBuffer.allocate(8)));
    assertThatIllegalArgumentException().isThrownBy(() -> IntArray.wrap(buffer.slice(1, 8)));
    assertThatIllegalArgumentException().isThrownBy(() -> IntArray.wrap(buffer.slice(0, 7)));
  }

  @Test
  void booleansAreBytesOfZeroOrOne() {
    try (BooleanArray flags = BooleanArray.copyOf(new boolean[] {true, false, false, true})) {
      flags.slice(2, 4).set(0L, true);
      assertThat(flags.asBytes().toArray()).containsExactly(1, 0, 1, 1);
      flags.asBytes().set(1, (byte) 9);
      flags.slice(2, 4).fill(false);
      assertThat(flags.toArray()).containsExactly(true, true, false, false);
    }
  }

  /** Only the pages that are touched are real. */
  @Test
  void anArrayMayExceedFourGibibytes() {
    assumeFalse(Platform.IS_32_BIT, "the JVM has 32 bits");
    long length = (1L << 32) + 100;
    try (ByteArray bytes = ByteArray.allocate(length)) {
      byte[] values = {1, 2, 3, 4};
      for (long border : new long[] {1L << 27, 1L << 31, 1L << 32}) {
        bytes.copyFrom(border - 2, values, 0, 4);
        assertThat(bytes.get(border + 1)).isEqualTo((byte) 4);
        assertThat(bytes.slice(border - 2, border + 2).toArray()).isEqualTo(values);
      }
      bytes.set(length - 1, (byte) 9);
      assertThat(bytes.get(Integer.MAX_VALUE)).isEqualTo((byte) 2);
      assertThat(bytes.sum()).isEqualTo(39);
      assertThatIndexOutOfBoundsException().isThrownBy(() -> bytes.get(length));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> bytes.get(-1));
      assertThatThrownBy(bytes::asBuffer).hasMessageContaining("slice");
      assertThatThrownBy(bytes::toArray).hasMessageContaining("slice");
      assertThatThrownBy(bytes::intLength).isInstanceOf(ArithmeticException.class);
    }
    for (int count : new int[] {(1 << 28) - 1, 1 << 28}) {
      try (DoubleArray doubles = DoubleArray.allocate(count)) {
        doubles.set(count - 1, 2.5);
        assertThat(doubles.slice(count - 2, count).toArray()).containsExactly(0, 2.5);
      }
    }
  }
}
