package cleat.bench.calls;

import static cleat.bench.calls.Natives.check;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The ways in which the three arrays of a launch can reach C. */
@State(Scope.Thread)
public class ArrayPassing {
  private static final int AXES = 3;

  private record Page(LongBuffer longs, long address) {}

  private static final ThreadLocal<Page> PAGES =
      ThreadLocal.withInitial(
          () -> {
            LongBuffer longs = directCopy(new long[3 * AXES]);
            return new Page(longs, Natives.addressOf(longs));
          });

  private final LwjglBinding raw = LwjglBinding.prepared();
  private final long[] offset = {0, 0, 0};
  private final long[] global = {Binding.ITEMS, 1, 1};
  private final long[] local = {Binding.ITEMS, 1, 1};
  private final LongBuffer directOffset = directCopy(offset);
  private final LongBuffer directGlobal = directCopy(global);
  private final LongBuffer directLocal = directCopy(local);

  private static LongBuffer directCopy(long[] values) {
    return ByteBuffer.allocateDirect(values.length * Long.BYTES)
        .order(ByteOrder.nativeOrder())
        .asLongBuffer()
        .put(0, values);
  }

  @Benchmark
  public void paged() {
    Page page = PAGES.get();
    for (int axis = 0; axis < AXES; axis++) {
      page.longs()
          .put(axis, offset[axis])
          .put(AXES + axis, global[axis])
          .put(2 * AXES + axis, local[axis]);
    }
    check(Natives.enqueuePaged(raw.queue, raw.kernel, page.address()));
  }

  @Benchmark
  public void copied() {
    check(Natives.enqueueCopied(raw.queue, raw.kernel, offset, global, local));
  }

  @Benchmark
  public void critical() {
    check(Natives.enqueueCritical(raw.queue, raw.kernel, offset, global, local));
  }

  @Benchmark
  public void direct() {
    check(Natives.enqueueDirect(raw.queue, raw.kernel, directOffset, directGlobal, directLocal));
  }

  @Benchmark
  public void newDirect() {
    check(
        Natives.enqueueDirect(
            raw.queue, raw.kernel, directCopy(offset), directCopy(global), directCopy(local)));
  }
}
