package cleat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import cleat.Engine.Limit;
import cleat.cl.CLException;
import cleat.internal.Platform;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class EngineTest {
  private static int[] random(int length) {
    return new SplittableRandom(length).ints(length).toArray();
  }

  @Test
  void isNamedForWhereItRuns() {
    try (Engine auto = Cleat.open("auto");
        Engine host = Cleat.open("cpu")) {
      assertThat(auto.name()).isEqualTo("auto");
      assertThat(host.name()).isEqualTo("host");
    }
  }

  @Test
  void anUnknownDeviceIsRefusedByName() {
    assertThatExceptionOfType(CLException.class)
        .isThrownBy(() -> Cleat.open("no such 100%s 装置 😀"))
        .withMessageContaining("no such 100%s 装置 😀")
        .satisfies(e -> assertThat(e.status()).isEqualTo(-1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cleat.open("host\0gpu"))
        .withMessageContaining("NUL");
  }

  @Test
  void limitsCanBeSetReadAndRestored() {
    try (Engine engine = Cleat.open("host")) {
      assertThat(engine.limit(Limit.DEVICE_BYTES)).isEqualTo(Long.MAX_VALUE);
      assertThat(engine.limit(Limit.PINNED_BYTES)).isEqualTo(1L << 30);
      for (Limit limit : Limit.values()) {
        long initial = engine.limit(limit);
        long value = limit == Limit.THREADS ? 3 : Platform.IS_32_BIT ? 3L << 30 : 5L << 32;
        engine.setLimit(limit, value);
        assertThat(engine.limit(limit)).isEqualTo(value);
        engine.setLimit(limit, 0);
        assertThat(engine.limit(limit)).isEqualTo(initial);
        assertThatIllegalArgumentException().isThrownBy(() -> engine.setLimit(limit, -1));
      }
    }
  }

  @Test
  void aDeviceKeepsEvenTinyAndSortedArrays() {
    try (Engine device = Engines.openOrSkip("opencl-cpu")) {
      for (int[] keys : List.of(new int[] {2, 1}, new int[5000])) {
        Cleat.sort(new int[2]);
        device.sort(keys);
        assertThat(keys).isSorted();
        assertThat(Cleat.lastChoice().engine()).isEqualTo(device.name());
      }
    }
  }

  @Test
  void aDeviceThatIsTooSmallFailsAndLosesNoKey() {
    try (Engine device = Engines.openOrSkip("opencl-cpu")) {
      device.setLimit(Limit.DEVICE_BYTES, 1024);
      int[] keys = random(100_000);
      assertThatExceptionOfType(CLException.class).isThrownBy(() -> device.sort(keys));
      assertThat(Element.census(keys)).isEqualTo(Element.census(random(100_000)));
    }
  }

  @Test
  void refusesUseAfterClose() {
    Engine engine = Cleat.open("host");
    engine.close();
    engine.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> engine.sort(new int[0]))
        .withMessage("the engine is closed");
    assertThatIllegalStateException().isThrownBy(() -> engine.sort(random(10_000)));
    assertThatIllegalStateException().isThrownBy(() -> engine.limit(Limit.THREADS));
    assertThatIllegalStateException().isThrownBy(() -> engine.setLimit(Limit.THREADS, 1));
  }

  @Test
  void closeLetsRunningSortsFinish() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    for (String selector : List.of("host", "auto", "host", "opencl-cpu")) {
      Engine engine = Engines.openOrSkip(selector);
      CountDownLatch running = new CountDownLatch(3);
      List<Future<?>> sorters = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        sorters.add(threads.submit(() -> sortUntilClosed(engine, running)));
      }
      running.await();
      engine.close();
      for (Future<?> sorter : sorters) {
        sorter.get();
      }
    }
    threads.shutdown();
  }

  private static void sortUntilClosed(Engine engine, CountDownLatch running) {
    assertThatIllegalStateException()
        .isThrownBy(
            () -> {
              while (true) {
                assertThat(Element.INT.sortsLikeTheJdk(engine, random(50_000))).isTrue();
                running.countDown();
              }
            });
  }

  @Test
  void eachThreadReadsItsOwnChoice() throws Exception {
    checkChoices(Executors.newCachedThreadPool(), 4);
  }

  /** A cleaner's thread wipes them before each action, as a pool's may between tasks. */
  @Test
  void aChoiceIsRecordedOnAThreadWhoseLocalsWereWiped() throws InterruptedException {
    BlockingQueue<Choice> choices = new LinkedBlockingQueue<>();
    Cleaner cleaner = Cleaner.create();
    for (int task = 0; task < 2; task++) {
      cleaner.register(
          new Object(),
          () -> {
            Cleat.sort(new int[2]);
            choices.add(Cleat.lastChoice());
          });
    }
    System.gc();
    assertThat(choices.take().engine()).isEqualTo(choices.take().engine()).isEqualTo("host");
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void eachVirtualThreadReadsItsOwnChoice() throws Exception {
    checkChoices(
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null),
        2500);
  }

  private static void checkChoices(ExecutorService threads, int count) throws Exception {
    List<int[]> inputs = List.of(random(3), random(2000), new int[2000]);
    List<Choice> choices = new ArrayList<>();
    for (int[] input : inputs) {
      Cleat.sort(input.clone());
      choices.add(Cleat.lastChoice());
    }
    assertThat(choices).doesNotHaveDuplicates().extracting(Choice::engine).containsOnly("host");

    CountDownLatch started = new CountDownLatch(count);
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SplittableRandom random = new SplittableRandom(i);
      tasks.add(
          () -> {
            started.countDown();
            started.await();
            boolean right = Cleat.lastChoice().equals(new Choice("", ""));
            for (int kind : random.ints(8, 0, inputs.size()).toArray()) {
              Cleat.sort(inputs.get(kind).clone());
              Thread.sleep(1);
              right &= Cleat.lastChoice().equals(choices.get(kind));
            }
            return right;
          });
    }
    for (Future<Boolean> right : threads.invokeAll(tasks)) {
      assertThat(right.get()).isTrue();
    }
    threads.shutdown();
  }
}
