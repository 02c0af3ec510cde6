package cleat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest {
  private static final int[][] BAD_RANGES = {
    {2, 1},
    {-1, 3},
    {0, 9001},
    {-1, -1},
    {9001, 9001},
    {-1, -2},
    {9002, 9001},
    {-5, 9005},
    {Integer.MIN_VALUE, Integer.MAX_VALUE},
    {Integer.MAX_VALUE, Integer.MIN_VALUE}
  };

  private static Object random(Element type, int length) {
    return type.arrayOf(new SplittableRandom(length).longs(length).toArray());
  }

  @ParameterizedTest
  @EnumSource
  void refusesWhatTheJdkRefusesInTheSameWords(Element type) {
    Object array = random(type, 9000);
    try (Engine host = Cleat.open("host")) {
      for (Object sorter : List.of(Cleat.class, host)) {
        assertThatNullPointerException().isThrownBy(() -> type.sort(sorter, null));
        for (int[] range : BAD_RANGES) {
          Throwable expected = catchThrowable(() -> type.sort(Arrays.class, array, range));
          assertThatThrownBy(() -> type.sort(sorter, array, range))
              .hasSameClassAs(expected)
              .hasMessage(expected.getMessage());
          assertThatNullPointerException().isThrownBy(() -> type.sort(sorter, null, range));
        }
      }
    }
    assertThat(array).isEqualTo(random(type, 9000));
  }

  @ParameterizedTest
  @EnumSource
  void longUnorderedArraysAreSortedNatively(Element type) {
    Object keys = random(type, 100_000);
    if (type == Element.BYTE) {
      byte[] more = new byte[1 << 24];
      new SplittableRandom(1).nextBytes(more);
      keys = more;
    }
    assertThat(type.sortsLikeTheJdk(Cleat.class, keys)).isTrue();
    assertThat(Cleat.lastChoice().reason())
        .isNotEmpty()
        .doesNotContain("native", "JDK", "keys were");
  }

  @ParameterizedTest
  @EnumSource
  void sortsEveryTripleOfTheExtremes(Element type) {
    long[] extremes = {0, Long.MIN_VALUE, Long.MAX_VALUE, -1, 1L << 62, 3L << 62};
    for (long x : extremes) {
      for (long y : extremes) {
        assertThat(type.sortsLikeTheJdk(Cleat.class, type.arrayOf(x, y))).isTrue();
        for (long z : extremes) {
          assertThat(type.sortsLikeTheJdk(Cleat.class, type.arrayOf(x, y, z))).isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"host", "opencl-cpu", "gpu"})
  void severalThreadsCopyALargeRange(String selector) {
    int[] keys = new SplittableRandom(1).ints(3_000_017).toArray();
    try (Engine engine = Engines.openOrSkip(selector)) {
      engine.setLimit(Engine.Limit.THREADS, 4);
      assertThat(Element.INT.sortsLikeTheJdk(engine, keys, 5, keys.length - 3)).isTrue();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("cleat-copy");
  }

  /** With a pinned array a collection is put off, or waits, until the native call has returned. */
  @Test
  void collectionsStartAndEndWithinOneLongSort() throws InterruptedException {
    long[] input = new SplittableRandom(1).longs(1 << 23).toArray();
    try (Engine host = Cleat.open("host")) {
      host.setLimit(Engine.Limit.THREADS, 1);
      int most = 0;
      for (int attempt = 0; attempt < 20 && most < 3; attempt++) {
        long[] keys = input.clone();
        Thread sorter = new Thread(() -> host.sort(keys));
        sorter.start();
        most = Math.max(most, collectionsWithinNativeSort(sorter));
        sorter.join();
        assertThat(Arrays.stream(keys).sum()).isEqualTo(Arrays.stream(input).sum());
      }
      assertThat(most).isGreaterThanOrEqualTo(3);
    }
  }

  private static int collectionsWithinNativeSort(Thread sorter) {
    int collections = 0;
    while (sorter.isAlive()) {
      if (isInNativeSort(sorter)) {
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        System.gc();
        collections += garbage.refersTo(null) && isInNativeSort(sorter) ? 1 : 0;
      }
    }
    return collections;
  }

  private static boolean isInNativeSort(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length > 0 && stack[0].isNativeMethod() && stack[0].getMethodName().equals("sort");
  }
}
