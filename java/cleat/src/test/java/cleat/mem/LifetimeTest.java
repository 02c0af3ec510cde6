package cleat.mem;

import static cleat.mem.Kind.call;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import cleat.ChildJvm;
import cleat.Cleat;
import cleat.internal.Platform;
import cleat.internal.Span;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifetimeTest {
  /** From the C heap, a slab, and a mapping of their own. */
  private static final int[] LENGTHS = {8, 4096, 1 << 18};

  @ParameterizedTest
  @EnumSource
  void everyUseAfterCloseIsRefusedThroughASliceToo(Kind kind) {
    OffHeapArray array = kind.allocate(10);
    OffHeapArray slice = array.slice(2, 4);
    array.close();
    array.close();
    for (OffHeapArray closed : List.of(array, slice)) {
      List<ThrowingCallable> uses =
          List.of(
              () -> call(closed, "get", 0),
              () -> call(closed, "get", 0L),
              () -> call(closed, "set", 0, kind.cast(1)),
              () -> call(closed, "set", 0L, kind.cast(1)),
              () -> call(closed, "toArray"),
              () -> call(closed, "copyFrom", 0L, kind.heapArray(1), 0, 1),
              () -> call(closed, "sum"),
              () -> call(closed, "max"),
              () -> call(closed, "fill", kind.cast(1)),
              () -> call(kind.allocate(closed.length()), "add", closed),
              () -> call(Cleat.class, "sort", closed),
              () -> closed.slice(0, 1),
              closed::asByteBuffer);
      uses.forEach(use -> assertThatIllegalStateException().isThrownBy(use));
    }
  }

  @Test
  void thePagesStayUntilARunningCallEnds() {
    LongArray array = LongArray.allocate(4096);
    array.fill(7);
    LongBuffer view = array.asBuffer();
    Span.of(array).acquire();
    array.close();
    assertThat(view.get(0)).isEqualTo(7);
    Span.of(array).release();
    assertThat(view.get(0)).isZero();
  }

  @Test
  void aViewKeepsTheContentsOfAnArrayThatWasNeverClosed() throws InterruptedException {
    List<LongBuffer> views = new ArrayList<>();
    for (int length : LENGTHS) {
      views.add(LongArray.allocate(length).asBuffer().put(5, 42));
    }
    System.gc();
    Thread.sleep(50);
    views.forEach(view -> assertThat(view.get(5)).isEqualTo(42));
  }

  @Test
  void aViewThatOutlivesCloseMeetsNoOtherArray() {
    List<LongBuffer> stale = new ArrayList<>();
    for (int round = 0; round < 12; round++) {
      for (int length : LENGTHS) {
        try (LongArray array = LongArray.allocate(length)) {
          stale.forEach(view -> view.put(0, -1));
          assertThat(array.get(0)).isZero();
          array.fill(1);
          stale.forEach(view -> assertThat(view.get(0)).isEqualTo(-1));
          stale.add(array.asBuffer());
        }
      }
      // Ranges that were written after their close are reused from here on.
      if (round % 4 == 3) {
        stale.subList(0, stale.size() / 2).clear();
        System.gc();
      }
    }
  }

  @Test
  void aThreadThatRacesCloseMeetsNoOtherArray() {
    AtomicReference<LongArray> shared = new AtomicReference<>(LongArray.allocate(1));
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Integer> refusals =
        CompletableFuture.supplyAsync(() -> scribble(shared, done));
    try {
      for (int round = 0; round < 1500; round++) {
        int length = LENGTHS[round % LENGTHS.length];
        shared.getAndSet(LongArray.allocate(length)).close();
        try (LongArray bystander = LongArray.allocate(length)) {
          bystander.slice(0, 8).fill(1);
          assertThat(bystander.sum()).isEqualTo(8);
        }
        if (round % 500 == 0) {
          System.gc();
        }
      }
    } finally {
      requireNonNull(shared.get()).close();
      done.set(true);
    }
    assertThat(refusals.join()).isPositive();
  }

  /** Writes -1, and so may read only that or 0. Ends with a use of an array that is closed. */
  private static int scribble(AtomicReference<LongArray> shared, AtomicBoolean done) {
    int refusals = 0;
    for (boolean last = false; !last; ) {
      last = done.get();
      LongArray array = requireNonNull(shared.get());
      try {
        long seen = 0;
        for (int i = 0; i < array.intLength(); i++) {
          seen = Math.max(seen, array.get(i));
          array.set(i, -1);
        }
        assertThat(Math.max(seen, array.max())).isZero();
      } catch (IllegalStateException e) {
        refusals++;
      }
    }
    return refusals;
  }

  @Test
  void churningThroughMemoryStaysSmall() throws Exception {
    // With a heap this roomy, nothing but Cleat starts a collection.
    ChildJvm roomy = new ChildJvm().option("-Xmx1200m").option("-Xmn1g");
    assertThat(roomy.without("-Xcheck:jni").run(Churn.class)).contains("stayed small");
  }

  static final class Churn {
    public static void main(String[] args) throws IOException {
      ByteArray.allocate(1).close();
      long before = status("VmRSS");
      churn(400, 256 << 20, 128 << 20, true); // 100 GiB
      churn(700, 1 << 20, 4096, true); // every page touched
      // More addresses than a process has, and with 64 bits more mappings.
      churn(Platform.IS_32_BIT ? 50 : 140_000, Platform.IS_32_BIT ? 1L << 29 : 1L << 30, 0, true);
      churn(150_000, 8192, 8192, true);
      churn(100, 256 << 20, 64 << 20, false); // never closed
      long grown = status("VmHWM") - before;
      System.out.println(grown < 600 << 10 ? "stayed small" : "grew by " + grown + " KiB");
    }

    private static void churn(int count, long bytes, int step, boolean close) throws IOException {
      for (int round = 0; round < count; round++) {
        ByteArray array = ByteArray.allocate(bytes);
        for (long at = 0; step > 0 && at < bytes; at += step) {
          array.set(at, (byte) 1);
        }
        if (close) {
          array.close();
        }
        if (round % 20_000 == 0 && Files.readAllLines(Path.of("/proc/self/maps")).size() > 20_000) {
          throw new AssertionError("mappings pile up");
        }
      }
    }

    private static long status(String field) throws IOException {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith(field))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }
  }
}
