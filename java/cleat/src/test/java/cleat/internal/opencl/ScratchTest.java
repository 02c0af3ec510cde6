package cleat.internal.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class ScratchTest {
  @Test
  void scopesNestAndWhatDoesNotFitSpills() {
    try (Scratch outer = Scratch.open()) {
      long first = outer.word(1);
      long inner;
      try (Scratch scratch = Scratch.open()) {
        inner = scratch.word(2);
        long[] many = LongStream.range(0, Scratch.PAGE_BYTES).toArray();
        assertThat(scratch.getWords(scratch.words(many), many.length)).isEqualTo(many);
      }
      assertThat(outer.word(3)).isEqualTo(inner);
      assertThat(Memory.getLong(first)).isEqualTo(1);
    }
  }

  @Test
  void virtualThreadsShareABoundedNumberOfPages() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads");
    int threads = 20 * Pages.MAX_SHARED;
    Set<Long> pages = ConcurrentHashMap.newKeySet();
    CountDownLatch allOpen = new CountDownLatch(threads);
    Callable<Boolean> holdScope =
        () -> {
          try (Scratch scratch = Scratch.open()) {
            long mine = System.nanoTime();
            long word = scratch.word(mine);
            if (scratch.onPage(word)) {
              pages.add(word);
            }
            allOpen.countDown();
            allOpen.await();
            return scratch.getLong(word) == mine;
          }
        };
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    for (Future<Boolean> intact : virtual.invokeAll(Collections.nCopies(threads, holdScope))) {
      assertThat(intact.get()).isTrue();
    }
    virtual.shutdown();
    assertThat(pages).hasSizeBetween(1, Pages.MAX_SHARED);
  }

  @Test
  void arraysAreCopiedAtAnyByteOffset() {
    try (Scratch scratch = Scratch.open()) {
      byte[] source = new byte[24];
      new SplittableRandom(1).nextBytes(source);
      long from = scratch.bytes(source);
      long to = scratch.allocate(24);
      for (int offset = 0; offset < 24; offset++) {
        for (int count = 0; offset + count <= 24; count++) {
          long[] array = new long[3];
          long[] expected = new long[3];
          ByteBuffer.allocate(24)
              .order(ByteOrder.nativeOrder())
              .put(offset, source, 0, count)
              .asLongBuffer()
              .get(expected);
          Memory.copyToArray(from, array, offset, count);
          assertThat(array).isEqualTo(expected);
          Memory.copyFromArray(array, offset, to, count);
          assertThat(scratch.getBytes(to, count)).isEqualTo(Arrays.copyOf(source, count));
        }
      }
    }
  }
}
