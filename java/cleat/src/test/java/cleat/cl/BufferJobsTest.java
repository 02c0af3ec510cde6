package cleat.cl;

import static cleat.KeyType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import cleat.Cleat;
import cleat.Engine;
import cleat.KeyType;
import cleat.Operation;
import org.junit.jupiter.api.Test;

/** The rest of the sort's family, on buffers. */
class BufferJobsTest extends OnDevice {
  private long firstLong(CLBuffer buffer) {
    long[] value = new long[1];
    queue.read(buffer, value);
    return value[0];
  }

  @Test
  void jobsWaitForTheirEvents() {
    CLBuffer keys = cl.upload(new int[] {5, 7, 5, 1, 99});
    CLBuffer payloads = cl.upload(new int[] {10, 20, 30, 40, 50});
    CLBuffer order = cl.upload(new int[4]);
    CLBuffer sums = cl.upload(new int[4]);
    CLBuffer total = cl.upload(new long[1]);
    try (Engine engine = Engine.wrap(queue)) {
      CLUserEvent go = cl.createUserEvent();
      CLEvent ordered = engine.enqueueArgsort(keys, I32, order, I32, 4, false, go);
      CLEvent sorted = engine.enqueueSortByKey(keys, I32, payloads, 4, 4, true, ordered);
      CLEvent scanned = engine.enqueueScan(payloads, I32, sums, 4, Operation.SUM, true, sorted);
      CLEvent reduced = engine.enqueueReduce(sums, I32, total, 4, Operation.SUM, scanned);
      assertThat(reduced.isComplete()).isFalse();
      go.complete();
      reduced.waitFor();
    }
    assertThat(ints(order)).containsExactly(3, 0, 2, 1);
    assertThat(ints(keys)).containsExactly(7, 5, 5, 1, 99);
    assertThat(ints(payloads)).containsExactly(20, 10, 30, 40, 50);
    assertThat(ints(sums)).containsExactly(0, 20, 30, 60);
    assertThat(firstLong(total)).isEqualTo(110);
  }

  @Test
  void theVerdictNamesABadOffset() {
    CLBuffer keys = cl.upload(new int[] {2, 1, 5, 4, 3});
    CLBuffer offsets = cl.upload(new int[] {0, 2, 5, 4});
    CLBuffer verdict = cl.upload(new long[1]);
    try (Engine engine = Engine.wrap(queue)) {
      engine.enqueueSortSegments(keys, I32, offsets, I32, 3, false, verdict).waitFor();
      assertThat(firstLong(verdict)).isEqualTo(4);
      assertThat(ints(keys)).containsExactly(2, 1, 5, 4, 3);
      engine.enqueueSortSegments(keys, I32, offsets, I32, 2, false, null).waitFor();
      assertThat(ints(keys)).containsExactly(1, 2, 3, 4, 5);
    }
  }

  @Test
  void badBuffersAreRefused() {
    CLBuffer keys = cl.upload(new int[4]);
    CLBuffer few = cl.upload(new int[1]);
    Class<IndexOutOfBoundsException> past = IndexOutOfBoundsException.class;
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    try (Engine engine = Engine.wrap(queue);
        Engine host = Cleat.open("host")) {
      assertRefused(past, "length 1", () -> engine.enqueueArgsort(keys, I32, few, I32, 4, false));
      assertRefused(
          past, "length 1", () -> engine.enqueueSortSegments(keys, I32, few, I32, 1, false, null));
      assertRefused(past, "length 0", () -> engine.enqueueReduce(keys, I32, few, 4, Operation.SUM));
      assertRefused(wrong, "overlap", () -> engine.enqueueSortByKey(keys, I32, keys, 4, 4, false));
      assertRefused(wrong, "0 bytes", () -> engine.enqueueSortByKey(keys, I32, few, 0, 1, false));
      assertRefused(
          wrong, "i64", () -> engine.enqueueArgsort(keys, I32, few, KeyType.F32, 1, false));
      assertRefused(
          IllegalStateException.class,
          "Engine.wrap",
          () -> host.enqueueScan(keys, I32, keys, 4, Operation.MAX, false));
    }
  }
}
