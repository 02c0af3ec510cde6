package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.mem.FloatArray;
import cleat.mem.LongArray;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

class ScanTest {
  @Test
  void heapAndOffHeapArraysAgreeWithParallelPrefix() {
    Map<Operation, LongBinaryOperator> operators =
        Map.of(Operation.SUM, Long::sum, Operation.MIN, Math::min, Operation.MAX, Math::max);
    long[] input = new SplittableRandom(1).longs(5000).toArray();
    operators.forEach(
        (operation, operator) -> {
          long[] inclusive = input.clone();
          Arrays.parallelPrefix(inclusive, operator);
          long[] exclusive = new long[input.length];
          exclusive[0] = Cleat.reduce(new long[0], operation);
          System.arraycopy(inclusive, 0, exclusive, 1, input.length - 1);

          long[] first = input.clone();
          long[] second = input.clone();
          try (LongArray third = LongArray.copyOf(input);
              LongArray fourth = LongArray.copyOf(input)) {
            assertThat(new long[] {Cleat.reduce(first, operation), Cleat.reduce(third, operation)})
                .containsOnly(inclusive[input.length - 1]);
            assertThat(Cleat.reduce(third.slice(0, 0), operation)).isEqualTo(exclusive[0]);
            Cleat.inclusiveScan(first, operation);
            Cleat.exclusiveScan(second, operation);
            Cleat.inclusiveScan(third, operation);
            Cleat.exclusiveScan(fourth, operation);
            assertThat(first).isEqualTo(inclusive).isEqualTo(third.toArray());
            assertThat(second).isEqualTo(exclusive).isEqualTo(fourth.toArray());
          }
        });
  }

  @Test
  void narrowScansWrapAroundAndSumsDoNot() {
    byte[] bytes = {100, 100, 100};
    assertThat(Cleat.reduce(bytes, Operation.SUM)).isEqualTo(300);
    Cleat.inclusiveScan(bytes, Operation.SUM);
    assertThat(bytes).containsExactly(100, -56, 44);
    char[] chars = {0xfffe, 1};
    Cleat.exclusiveScan(chars, Operation.MIN);
    assertThat(chars).containsExactly((char) 0xffff, (char) 0xfffe);
  }

  @Test
  void floatsAreAddedAsDoublesAndComparedAsMathDoes() {
    float[] sums = {1 << 24, 1, 1};
    Cleat.inclusiveScan(sums, Operation.SUM);
    assertThat(sums[2]).isEqualTo((1 << 24) + 2f);

    float[] keys = {0f, -0f, Float.NaN, -1, 0};
    try (FloatArray offHeap = FloatArray.copyOf(keys)) {
      Cleat.exclusiveScan(keys, Operation.MIN);
      Cleat.exclusiveScan(offHeap, Operation.MIN);
      float[] expected = {Float.POSITIVE_INFINITY, 0f, -0f, Float.NaN, Float.NaN};
      assertThat(keys).isEqualTo(expected).isEqualTo(offHeap.toArray());
    }
  }
}
