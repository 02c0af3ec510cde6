package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import cleat.ChildJvm;
import cleat.internal.Platform;
import cleat.testing.FaultSweep;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only shows in a JVM of its own. */
final class ProcessTest {
  @BeforeAll
  static void needDevice() {
    CLDevice unused = OnDevice.deviceOrSkip();
  }

  private static ChildJvm child() {
    return new ChildJvm().option("-XX:+AllowUserSignalHandlers");
  }

  /** Collects while a read into an array waits, and then exits with all kinds of work pending. */
  static final class Pending {
    private static final List<CLUserEvent> KEPT = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
      CLContext cl = CLContext.create();
      CLCommandQueue queue = cl.createQueue();
      int[] large = new int[2 << 20];
      CLBuffer buffer = cl.upload(large);
      CLUserEvent never = cl.createUserEvent();
      KEPT.add(never);
      queue.enqueueRead(buffer, new int[4], never).onComplete(System.out::println);
      queue.enqueueWrite(buffer, large);
      for (int[] array : List.of(large, new int[100])) {
        Thread reader = new Thread(() -> queue.read(buffer, array));
        reader.setDaemon(true);
        reader.start();
      }
      Thread.sleep(100);
      WeakReference<Object> garbage = new WeakReference<>(new Object());
      System.gc();
      System.out.println(garbage.get() == null ? "collected" : "the collector stood still");
      cl.createQueue().enqueueRead(buffer, new int[2 << 20]);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Z"})
  void waitingReadsHoldUpNeitherTheCollectorNorTheExit(String collector) throws Exception {
    assumeFalse(Platform.IS_32_BIT && collector.equals("Z"), "ZGC takes 64 bits");
    assertThat(child().option("-XX:+Use" + collector + "GC").run(Pending.class))
        .contains("collected");
  }

  /** Runs in a class loader of its own. */
  public static final class Guest implements Runnable {
    @Override
    public void run() {
      try (CLContext cl = CLContext.create()) {
        cl.createQueue().enqueueRead(cl.upload(new int[1]), new int[1]).toFuture().join();
      }
    }
  }

  static final class Host {
    public static void main(String[] args) throws Exception {
      for (int round = 0; round < 3; round++) {
        WeakReference<ClassLoader> loader = runGuest();
        for (int i = 0; i < 300 && loader.get() != null; i++) {
          System.gc();
          Thread.sleep(50);
        }
        System.out.println(loader.get() == null ? "dropped" : "kept");
      }
      for (int i = 0; i < 300 && copiesOfTheGlue() > 1; i++) {
        System.gc();
        Thread.sleep(50);
      }
      System.out.println("copies of the glue: " + copiesOfTheGlue());
    }

    private static long copiesOfTheGlue() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("libcleat_jni") && line.contains("r-xp"))
          .count();
    }

    private static WeakReference<ClassLoader> runGuest() throws Exception {
      List<URL> path = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        path.add(Path.of(entry).toUri().toURL());
      }
      try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), null)) {
        loader
            .loadClass(Guest.class.getName())
            .asSubclass(Runnable.class)
            .getConstructor()
            .newInstance()
            .run();
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  void aClassLoaderThatHasUsedCallbacksCanBeDropped() throws Exception {
    assertThat(child().run(Host.class))
        .contains("dropped", "copies of the glue: 1")
        .doesNotContain("kept");
  }

  /** Closes kernels, their copies and their queues while their launches wait. */
  static final class EarlyClose {
    public static void main(String[] args) {
      try (CLContext cl = CLContext.create()) {
        CLProgram program = cl.build(OnDevice.SOURCE);
        CLBuffer sum = cl.upload(new int[1]);
        for (int round = 0; round < 60; round++) {
          CLUserEvent go = cl.createUserEvent();
          CLCommandQueue queue = cl.createQueue();
          CLEvent done;
          try (CLKernel made = program.kernel("add").setArg(0, sum).setArg(1, 1);
              CLKernel kernel = round % 2 == 0 ? made : made.copy()) {
            done = queue.enqueueKernel(kernel, Range.of(1), go);
            if (round % 3 == 0) {
              queue.close();
            }
          }
          go.complete();
          done.waitFor();
          queue.close();
        }
        int[] total = new int[1];
        cl.createQueue().read(sum, total);
        System.out.println("the sum is " + total[0]);
      }
    }
  }

  /** Its allocator scribbles on what is freed, so that a driver's use after free shows. */
  private static ChildJvm scribblingChild() {
    return child().without("-Xcheck:jni").environment("MALLOC_PERTURB_", "165");
  }

  @Test
  void aKernelMayCloseBeforeItsLaunchRuns() throws Exception {
    assertThat(scribblingChild().run(EarlyClose.class)).contains("the sum is 60");
  }

  /** Makes and closes sub-buffers that overlap, while another thread writes to their parent. */
  static final class OverlappingParts {
    private static final int ROUNDS = 8;
    private static final int PARTS = 24;

    public static void main(String[] args) throws InterruptedException {
      CountDownLatch freed = new CountDownLatch(ROUNDS);
      try (CLContext cl = CLContext.create()) {
        for (int round = 0; round < ROUNDS; round++) {
          try (CLBuffer whole = cl.createBuffer(2 << 20)) {
            whole.onRelease(freed::countDown);
            // The longer array goes through the pipeline.
            int[] noise = new int[round % 2 == 0 ? 16 : 1 << 18];
            CompletableFuture<Void> parts = CompletableFuture.runAsync(() -> fillParts(whole));
            try (CLCommandQueue queue = cl.createQueue()) {
              while (!parts.isDone()) {
                queue.write(whole, 1 << 20, HostData.of(noise));
              }
            }
            parts.join();
          }
        }
        System.out.println(freed.await(20, TimeUnit.SECONDS) ? "all freed" : "some are kept");
      }
    }

    private static void fillParts(CLBuffer whole) {
      long unit = whole.context().device().baseAlignmentBytes();
      try (CLCommandQueue queue = whole.context().createQueue()) {
        CLBuffer older = whole.subBuffer(0, unit);
        for (int i = 0; i < PARTS; i++) {
          CLBuffer part = whole.subBuffer(i % 7 * unit, (1 + i % 3) * unit);
          older.close();
          queue.fill(part, i);
          int[] seen = new int[1];
          queue.read(whole, part.offset(), HostData.of(seen));
          if (seen[0] != i) {
            throw new AssertionError("part " + i + " left " + seen[0] + " in its parent");
          }
          older = part;
        }
        older.close();
      }
    }
  }

  @Test
  void subBuffersMayOverlapAndCloseInAnyOrder() throws Exception {
    assertThat(scribblingChild().run(OverlappingParts.class)).contains("all freed");
  }

  /** On a GPU, a context that its driver fails to free keeps its threads. */
  static final class WatchedCalls {
    private static final int SEEDS = 11;

    public static void main(String[] args) throws Exception {
      RandomCalls.main(new String[] {"1", "1"});
      int withOneForEachSeed = nativeThreads() + SEEDS;
      RandomCalls.main(new String[] {"2", String.valueOf(SEEDS)});
      boolean isFlat = FaultSweep.comesTrue(() -> nativeThreads() < withOneForEachSeed);
      System.out.println(isFlat ? "threads are flat" : "threads grow");
    }

    private static int nativeThreads() {
      return new File("/proc/self/task").list().length - Thread.getAllStackTraces().size();
    }
  }

  @Test
  void randomCallsOnSeveralThreadsCrashNothingAndLeaveNoThread() throws Exception {
    ChildJvm jvm =
        scribblingChild()
            .option("-XX:-OmitStackTraceInFastThrow")
            .option("-XX:+UseSerialGC")
            .option("-XX:-UseDynamicNumberOfCompilerThreads");
    assertThat(jvm.run(WatchedCalls.class)).contains("survived", "threads are flat");
  }
}
