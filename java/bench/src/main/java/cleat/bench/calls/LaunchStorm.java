package cleat.bench.calls;

import cleat.bench.Row;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLEvent;
import cleat.cl.CLKernel;
import cleat.cl.CLProgram;
import cleat.cl.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;

/**
 * A naive bitonic sort of many blocks, with a launch for each step, on 1 to 8 threads that have a
 * queue each. It needs nothing but {@code java.base}, so that it runs from a bundle.
 */
public final class LaunchStorm {
  private static final int BLOCKS = 128;
  private static final int KEYS = 1024;
  private static final Range RANGE = Range.of(KEYS);
  private static final long WARM_UP_NANOS = 1_000_000_000;
  private static final int ROUNDS = 7;

  /** Nanoseconds. All but the first are summed over the threads. */
  private record Round(long wall, long kernels, long transfers, long calls) {}

  /** One thread's share of a round. */
  private static final class Trace {
    final List<CLEvent> kernels = new ArrayList<>();
    final List<CLEvent> transfers = new ArrayList<>();
    long callNanos;
  }

  private record Worker(CLCommandQueue queue, CLKernel step, CLBuffer keys) {
    Trace sort(List<int[]> blocks) {
      Trace trace = new Trace();
      for (int[] block : blocks) {
        long start = System.nanoTime();
        trace.transfers.add(queue.enqueueWrite(keys, block));
        for (int run = 2; run <= KEYS; run *= 2) {
          for (int distance = run / 2; distance > 0; distance /= 2) {
            trace.kernels.add(queue.enqueueLaunch(step, RANGE, keys, distance, run));
          }
        }
        trace.transfers.add(queue.enqueueRead(keys, block));
        trace.callNanos += System.nanoTime() - start;
        queue.finish();
      }
      return trace;
    }
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SplittableRandom random = new SplittableRandom(1);
  private final CLContext context;
  private final CLProgram program;
  private final boolean doesNothing;

  private LaunchStorm(CLContext context) {
    this.context = context;
    program = context.build(Binding.SOURCE);
    doesNothing = context.device().name().equals("null");
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    try (CLContext context = CLContext.create()) {
      LaunchStorm storm = new LaunchStorm(context);
      try {
        List<Round> alone = storm.measure(1);
        for (int threads : new int[] {2, 4, 8}) {
          storm.print(threads, storm.measure(threads), alone);
        }
      } finally {
        storm.threads.shutdown();
      }
    }
  }

  private List<Round> measure(int threadCount) throws InterruptedException, ExecutionException {
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < threadCount; i++) {
      workers.add(
          new Worker(
              context.createQueue(CLCommandQueue.Option.PROFILING),
              program.kernel(Binding.KERNEL),
              context.createBuffer((long) KEYS * Integer.BYTES)));
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      round(workers);
    }
    List<Round> rounds = new ArrayList<>();
    while (rounds.size() < ROUNDS) {
      rounds.add(round(workers));
    }
    return rounds;
  }

  private Round round(List<Worker> workers) throws InterruptedException, ExecutionException {
    int[][] blocks = new int[BLOCKS][];
    Arrays.setAll(blocks, i -> random.ints(KEYS).toArray());
    int[][] expected = new int[BLOCKS][];
    Arrays.setAll(expected, i -> Arrays.stream(blocks[i]).sorted().toArray());
    int share = BLOCKS / workers.size();
    List<Callable<Trace>> jobs = new ArrayList<>();
    for (Worker worker : workers) {
      List<int[]> own =
          Arrays.asList(blocks).subList(jobs.size() * share, (jobs.size() + 1) * share);
      jobs.add(() -> worker.sort(own));
    }

    long start = System.nanoTime();
    List<Future<Trace>> traces = threads.invokeAll(jobs);
    long wall = System.nanoTime() - start;

    long kernels = 0;
    long transfers = 0;
    long calls = 0;
    for (Future<Trace> trace : traces) {
      kernels += closeAndSum(trace.get().kernels);
      transfers += closeAndSum(trace.get().transfers);
      calls += trace.get().callNanos;
    }
    if (!doesNothing && !Arrays.deepEquals(blocks, expected)) {
      throw new IllegalStateException("benchmark failed: a block is not sorted");
    }
    return new Round(wall, kernels, transfers, calls);
  }

  private static long closeAndSum(List<CLEvent> events) {
    long nanos = events.stream().mapToLong(CLEvent::durationNanos).sum();
    events.forEach(CLEvent::close);
    return nanos;
  }

  private void print(int threadCount, List<Round> rounds, List<Round> alone) {
    print(threadCount + " threads, wall clock", Round::wall, rounds, alone);
    print(threadCount + " threads, in calls", Round::calls, rounds, alone);
    if (!doesNothing) {
      print(threadCount + " threads, in kernels", Round::kernels, rounds, alone);
      print(threadCount + " threads, in transfers", Round::transfers, rounds, alone);
    }
  }

  private void print(
      String work, ToLongFunction<Round> part, List<Round> rounds, List<Round> alone) {
    String device = doesNothing ? "the do-nothing driver" : context.device().name();
    String group = "Bitonic sort of " + BLOCKS + " blocks on " + device;
    new Row(group, work, "ms", millis(rounds, part), "1 thread", millis(alone, part), 0).print();
  }

  private static Row.Times millis(List<Round> rounds, ToLongFunction<Round> part) {
    return Row.Times.of(
        rounds.stream().mapToDouble(round -> part.applyAsLong(round) / 1e6).toArray());
  }
}
