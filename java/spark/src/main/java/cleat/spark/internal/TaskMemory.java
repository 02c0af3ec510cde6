package cleat.spark.internal;

import cleat.mem.OffHeapArray;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The off-heap arrays of one partition. They are closed when the task succeeds, fails or is killed,
 * and should be closed sooner, because a task may go on to other partitions.
 */
final class TaskMemory {
  private final List<OffHeapArray> arrays = new ArrayList<>();

  TaskMemory() {
    TaskCompletionListener listener = task -> close();
    TaskContext.get().addTaskCompletionListener(listener);
  }

  synchronized <A extends OffHeapArray> A own(A array) {
    arrays.add(array);
    return array;
  }

  synchronized void close() {
    arrays.forEach(OffHeapArray::close);
    arrays.clear();
  }
}
