package cleat.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.mem.IntArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;

/** The manual's snippet, word for word. */
class ManualTest {
  @Test
  void segmentsAreViewedSortedAndSent() {
    MemorySegment keys = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, 3, 1, 2);
    MemorySegment segment = keys;
    long offset = 0;
    try (CLContext cl = SegmentsTest.contextOrSkip();
        IntArray array = IntArray.allocate(3)) {
      CLCommandQueue queue = cl.createQueue();
      CLBuffer buffer = cl.createBuffer(12);
      MemorySegment view = Segments.of(array);
      Segments.sort(keys, ValueLayout.JAVA_INT);
      Segments.write(queue, buffer, offset, segment);

      Segments.read(queue, buffer, offset, view);
      assertThat(array.toArray()).containsExactly(1, 2, 3);
    }
  }
}
