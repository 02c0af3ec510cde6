package cleat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import cleat.text.MatchMode;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.condition.OS;

/** Crowds of callers, each with an engine of its own, share one pool of native threads. */
@EnabledOnOs(OS.LINUX)
class CrowdTest {
  private static final int THREADS_PER_CALL = 4;
  private static final int LARGE_CALLS = 64;

  /** The keys of a large call, and its text, are enough for several threads. */
  private static final class Job {
    private final int[] keys;
    private final int[] sorted;
    private final int matches;
    private final byte[] text;

    Job(int size) {
      keys = new SplittableRandom(size).ints(size).toArray();
      sorted = Arrays.stream(keys).sorted().toArray();
      matches = size / 10;
      text = "one needle in a haystack of some forty bytes\n".repeat(matches).getBytes(US_ASCII);
    }

    boolean isDoneRight(WordMatcher matcher) {
      try (Engine engine = Cleat.open("host")) {
        engine.setLimit(Engine.Limit.THREADS, THREADS_PER_CALL);
        int[] own = keys.clone();
        engine.sort(own);
        return Arrays.equals(own, sorted)
            && matcher.on(engine).count(text, MatchMode.ALL) == matches;
      }
    }
  }

  /** The argument is the number of callers. It prints how many threads Cleat has started. */
  static final class Crowd {
    public static void main(String[] args) throws Exception {
      int callers = Integer.parseInt(args[0]);
      ExecutorService threads =
          callers <= LARGE_CALLS
              ? Executors.newCachedThreadPool()
              : (ExecutorService)
                  Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      Job small = new Job(2_000);
      Job large = new Job(200_000);
      CountDownLatch started = new CountDownLatch(callers);
      int before = nativeThreads();
      try (StringTable words = StringTable.of(List.of("needle", "pin"));
          WordMatcher matcher = WordMatcher.of(words)) {
        List<Callable<Boolean>> tasks = new ArrayList<>();
        for (int i = 0; i < callers; i++) {
          Job job = i % (callers / LARGE_CALLS) == 0 ? large : small;
          tasks.add(
              () -> {
                started.countDown();
                started.await();
                return job.isDoneRight(matcher);
              });
        }
        for (Future<Boolean> right : threads.invokeAll(tasks)) {
          assert right.get();
        }
      }
      System.out.println("started " + (nativeThreads() - before) + " threads");
      threads.shutdown();
    }

    private static int nativeThreads() {
      return new File("/proc/self/task").list().length - Thread.getAllStackTraces().size();
    }
  }

  private static void assertOnePoolServes(int callers) throws Exception {
    // These options keep the JVM from starting native threads of its own meanwhile.
    ChildJvm jvm =
        new ChildJvm().option("-XX:+UseSerialGC").option("-XX:-UseDynamicNumberOfCompilerThreads");
    assertThat(jvm.run(Crowd.class, Integer.toString(callers)))
        .containsPattern("started [1-" + (THREADS_PER_CALL - 1) + "] threads");
  }

  @Test
  void sixtyFourThreadsSortAndMatchAtOnce() throws Exception {
    assertOnePoolServes(LARGE_CALLS);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void tenThousandVirtualThreadsSortAndMatchAtOnce() throws Exception {
    assertOnePoolServes(10_000);
  }
}
