package cleat.spark.internal;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import cleat.Engine;
import cleat.mem.ByteArray;
import cleat.spark.Sessions;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a task holds. Local tasks share this class's queues with the test. */
@Timeout(value = 60, unit = SECONDS)
class TaskTest {
  private static final BlockingQueue<ByteArray> STARTED = new LinkedBlockingQueue<>();
  private static final BlockingQueue<ByteArray> ENDED = new LinkedBlockingQueue<>();

  private static JavaRDD<Integer> oneTask() {
    var context = JavaSparkContext.fromSparkContext(Sessions.local().sparkContext());
    return context.parallelize(Collections.singletonList(0), 1);
  }

  /** Rows of 1,000 bytes without end, and their first batch read. */
  private static RowBatch endlessRows() {
    InternalRow row = new GenericInternalRow(new Object[] {new byte[1000]});
    RowBatch batch =
        new RowBatch(
            Stream.generate(() -> row).iterator(),
            new StructType().add("value", DataTypes.BinaryType),
            new BoundReference(0, DataTypes.BinaryType, false));
    batch.advance(false);
    return batch;
  }

  /** Listeners run in reverse, so this one follows the batch's own. */
  private static RowBatch watchedRows() {
    ByteArray[] texts = new ByteArray[1];
    TaskCompletionListener report = task -> ENDED.add(texts[0]);
    TaskContext.get().addTaskCompletionListener(report);
    RowBatch batch = endlessRows();
    texts[0] = batch.nativeTexts();
    assertThat(texts[0].get(0)).isZero();
    return batch;
  }

  private static void assertReleased(ByteArray texts) {
    assertThatIllegalStateException().isThrownBy(() -> texts.get(0));
  }

  @Test
  void withoutAGpuATaskHasTheHostAndAThreadForEachCore() {
    List<String> engines =
        oneTask()
            .map(unused -> TaskEngines.of(TaskContext.get()))
            .map(engine -> engine.name() + " " + engine.limit(Engine.Limit.THREADS))
            .collect();
    assertThat(engines).containsExactly("host 1");
  }

  @Test
  void aBatchOnTheHostIsAbout128KiB() {
    assertThat(oneTask().map(unused -> endlessRows().size()).first()).isBetween(125, 132);
  }

  @Test
  void memoryIsReleasedWhenATaskLeavesRowsUnread() throws InterruptedException {
    oneTask().foreach(unused -> watchedRows());
    assertReleased(ENDED.take());
  }

  @Test
  void memoryIsReleasedWhenATaskFails() throws InterruptedException {
    assertThatException()
        .isThrownBy(() -> oneTask().foreach(unused -> watchedRows().textStart(-1)))
        .withCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertReleased(ENDED.take());
    assertReleased(ENDED.take());
  }

  @Test
  void aKilledTaskStopsAndReleasesItsMemory() throws InterruptedException {
    JavaFutureAction<Void> job =
        oneTask()
            .foreachAsync(
                unused -> {
                  RowBatch batch = watchedRows();
                  STARTED.add(batch.nativeTexts());
                  while (batch.advance(false)) {}
                });
    assertThat(STARTED.take().get(0)).isZero();
    job.cancel(true);
    assertReleased(ENDED.take());
  }
}
