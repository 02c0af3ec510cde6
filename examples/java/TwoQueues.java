import cleat.Engine;
import cleat.KeyType;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLEvent;
import cleat.cl.CLEventList;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * One queue copies while another computes, with events between them. Run: java -cp
 * build/jars/cleat.jar examples/java/TwoQueues.java
 */
public final class TwoQueues {
  private static final String SOURCE =
      "kernel void square(global int *keys) { keys[get_global_id(0)] *= keys[get_global_id(0)]; }";
  private static final int BATCHES = 4;
  private static final int KEYS = 100_000;

  public static void main(String[] args) {
    int[][] inputs = new int[BATCHES][];
    int[][] outputs = new int[BATCHES][KEYS];
    Arrays.setAll(inputs, batch -> new SplittableRandom(batch).ints(KEYS, -1000, 1000).toArray());

    try (CLContext cl = CLContext.create();
        CLEventList reads = new CLEventList()) {
      CLCommandQueue copies = cl.createQueue();
      CLCommandQueue work = cl.createQueue(CLCommandQueue.Option.PROFILING);
      CLKernel square = cl.build(SOURCE).kernel("square");
      CLBuffer[] buffers = new CLBuffer[BATCHES];
      CLEvent[] squared = new CLEvent[BATCHES];
      CLEvent[] sorted = new CLEvent[BATCHES];
      try (Engine engine = Engine.wrap(work)) {
        for (int i = 0; i < BATCHES; i++) {
          buffers[i] = cl.createBuffer((long) KEYS * Integer.BYTES);
          CLEvent written = copies.enqueueWrite(buffers[i], inputs[i]);
          squared[i] = work.enqueueLaunch(written, square, Range.of(KEYS), buffers[i]);
          sorted[i] = engine.enqueueSort(buffers[i], KeyType.I32);
        }
        for (int i = 0; i < BATCHES; i++) {
          reads.take(copies.enqueueRead(buffers[i], outputs[i], sorted[i]));
        }
        reads.waitFor();
      }
      System.out.printf(
          "squared and sorted %d batches; the last kernel took %d ns%n",
          BATCHES, squared[BATCHES - 1].durationNanos());
    }

    for (int i = 0; i < BATCHES; i++) {
      if (!Arrays.equals(
          outputs[i], Arrays.stream(inputs[i]).map(key -> key * key).sorted().toArray())) {
        throw new AssertionError("batch " + i + " is wrong");
      }
    }
  }
}
