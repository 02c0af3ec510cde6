package cleat.spark.internal;

import cleat.mem.LongArray;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * Packs one partition's keys for the shuffle, whose cost for a row is many times that of sorting
 * it. A run of keys is sorted, which brings those of each range together, and is cut into blocks.
 * Each block is a row, with the number of the partition that it goes to.
 */
final class KeyBlocks implements Iterator<Tuple2<Integer, InternalRow>> {
  static final StructType SCHEMA =
      new StructType()
          .add("nulls", DataTypes.LongType, false)
          .add("ranks", DataTypes.createArrayType(DataTypes.LongType, false), false);

  private static final int RUN_KEYS = 1 << 20;
  private static final int BLOCK_KEYS = 1 << 14;

  private final TaskContext task = TaskContext.get();
  private final TaskMemory memory = new TaskMemory();
  private final LongArray run = memory.own(LongArray.allocate(RUN_KEYS));
  private final UnsafeProjection toUnsafe = UnsafeProjection.create(SCHEMA);
  private final Iterator<InternalRow> rows;
  private final KeyCodec codec;
  private final Partitioner ranges;

  private int runLength;
  private int taken;
  private long nullCount;

  /** The ranges are of ranks. */
  KeyBlocks(Iterator<InternalRow> rows, KeyCodec codec, Partitioner ranges) {
    this.rows = rows;
    this.codec = codec;
    this.ranges = ranges;
  }

  static long nullCountOf(InternalRow block) {
    return block.getLong(0);
  }

  static long[] ranksOf(InternalRow block) {
    return block.getArray(1).toLongArray();
  }

  @Override
  public boolean hasNext() {
    if (taken == runLength && rows.hasNext()) {
      readRun();
    }
    if (taken < runLength || nullCount > 0) {
      return true;
    }
    memory.close();
    return false;
  }

  private void readRun() {
    task.killTaskIfInterrupted();
    int length = 0;
    while (length < RUN_KEYS && rows.hasNext()) {
      InternalRow row = rows.next();
      if (row.isNullAt(0)) {
        nullCount++;
      } else {
        run.set(length++, codec.read(row));
      }
    }
    TaskEngines.of(task).sort(run.slice(0, length));
    runLength = length;
    taken = 0;
  }

  @Override
  public Tuple2<Integer, InternalRow> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (nullCount > 0) {
      long nulls = nullCount;
      nullCount = 0;
      return block(codec.descending() ? ranges.numPartitions() - 1 : 0, nulls, new long[0]);
    }
    int partition = ranges.getPartition(run.get(taken));
    long[] ranks = new long[endOf(partition) - taken];
    run.copyTo(taken, ranks, 0, ranks.length);
    taken += ranks.length;
    return block(partition, 0, ranks);
  }

  /** Where the block that starts with the next key ends. */
  private int endOf(int partition) {
    int inside = taken;
    int outside = Math.min(runLength, taken + BLOCK_KEYS);
    while (outside - inside > 1) {
      int middle = (inside + outside) >>> 1;
      if (ranges.getPartition(run.get(middle)) == partition) {
        inside = middle;
      } else {
        outside = middle;
      }
    }
    return outside;
  }

  /** A copy, since some of Spark's shuffle writers hold on to rows. */
  private Tuple2<Integer, InternalRow> block(int partition, long nulls, long[] ranks) {
    Object[] fields = {nulls, UnsafeArrayData.fromPrimitiveArray(ranks)};
    return new Tuple2<>(partition, toUnsafe.apply(new GenericInternalRow(fields)).copy());
  }
}
