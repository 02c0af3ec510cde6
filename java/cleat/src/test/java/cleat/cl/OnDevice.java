package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * A fresh context and queue for each test, on the device that CLEAT_DEVICE names, else the best.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnDevice {
  static final String SOURCE =
      """
      kernel void scale(global float *data, float factor, int count) {
        if (get_global_id(0) < count) data[get_global_id(0)] *= factor;
      }
      kernel void add(global int *data, int amount) { data[get_global_id(0)] += amount; }
      """;

  /** Keeps the driver's compiler and device loaded between tests. */
  private static @Nullable CLContext anchor;

  CLContext cl;
  CLCommandQueue queue;

  static synchronized CLDevice deviceOrSkip() {
    try {
      if (anchor == null) {
        anchor = CLContext.create();
      }
      return anchor.device();
    } catch (CLException e) {
      if ("true".equals(System.getenv("CI"))) {
        throw e;
      }
      return abort(e.getMessage());
    }
  }

  @BeforeEach
  final void open() {
    cl = CLContext.create(deviceOrSkip());
    queue = cl.createQueue();
  }

  @AfterEach
  final void close() {
    if (cl != null) {
      cl.close();
    }
  }

  final CLKernel kernel(String name) {
    return cl.build(SOURCE).kernel(name);
  }

  final int[] ints(CLBuffer buffer) {
    int[] values = new int[(int) (buffer.byteSize() / Integer.BYTES)];
    queue.read(buffer, values);
    return values;
  }

  static int[] random(int count) {
    return new SplittableRandom(count).ints(count).toArray();
  }

  /** Much faster than AssertJ on millions of elements. */
  static void assertSame(int[] actual, int[] expected) {
    assertThat(Arrays.mismatch(actual, expected)).as("the first index that differs").isEqualTo(-1);
  }

  static void assertRefused(Class<? extends Throwable> type, String words, ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(type).hasMessageContaining(words);
  }

  static void collectUntil(BooleanSupplier condition) throws InterruptedException {
    for (int i = 0; i < 600 && !condition.getAsBoolean(); i++) {
      System.gc();
      Thread.sleep(50);
    }
    assertThat(condition.getAsBoolean()).isTrue();
  }
}
