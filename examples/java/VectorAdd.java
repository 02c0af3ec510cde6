import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLKernel;
import cleat.cl.Range;

/** Adds two arrays on a device. Run: java -cp build/jars/cleat.jar examples/java/VectorAdd.java */
public final class VectorAdd {
  private static final String SOURCE =
      """
      kernel void add(global const float *a, global const float *b, global float *sum) {
        size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
      }
      """;

  public static void main(String[] args) {
    float[] a = new float[1_000_000];
    float[] b = new float[a.length];
    float[] sum = new float[a.length];
    for (int i = 0; i < a.length; i++) {
      a[i] = i;
      b[i] = 2 * i;
    }

    try (CLContext cl = CLContext.create()) {
      CLCommandQueue queue = cl.createQueue();
      CLKernel add = cl.build(SOURCE).kernel("add");
      CLBuffer result = cl.createBuffer((long) sum.length * Float.BYTES);
      queue.launch(add, Range.of(sum.length), cl.upload(a), cl.upload(b), result);
      queue.read(result, sum);
      System.out.println("added " + sum.length + " pairs on " + cl.device().name());
    }

    for (int i = 0; i < sum.length; i++) {
      if (sum[i] != a[i] + b[i]) {
        throw new AssertionError("wrong sum at " + i);
      }
    }
  }
}
