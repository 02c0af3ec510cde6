package cleat.spark.internal;

import java.util.Collections;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Jobs that look at this package from inside a task. */
public final class Probes {
  private Probes() {}

  /** For each task, its executor and the identity of the matcher that it gets for one list. */
  public static List<String> executorsAndMatchers(JavaSparkContext context, int tasks) {
    Broadcast<Dictionary> words = context.broadcast(new Dictionary(new byte[][] {{1}}, true, true));
    return context
        .parallelize(Collections.nCopies(tasks, 0), tasks)
        .map(
            unused ->
                SparkEnv.get().executorId()
                    + " "
                    + System.identityHashCode(words.value().matcher()))
        .collect();
  }

  /** For each address, the name of an executor's GPU, or why there is none. */
  public static List<String> gpusAt(JavaSparkContext context, List<String> addresses) {
    return context.parallelize(addresses, 1).map(Probes::gpuAt).collect();
  }

  private static String gpuAt(String address) {
    try {
      return TaskEngines.gpuAt(address).name();
    } catch (IllegalStateException e) {
      return e.toString();
    }
  }
}
