package cleat.spark.internal;

import cleat.mem.LongArray;
import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Sorts the {@link KeyBlocks} of one range off the heap, or past a cap hands their keys to Spark's
 * sort, which can spill.
 */
final class PartitionSort {
  private static final int FIRST_KEYS = 1 << 18;

  private final TaskContext task = TaskContext.get();
  private final TaskMemory memory = new TaskMemory();
  private final UnsafeRow row = UnsafeRow.createFromByteArray(2 * Long.BYTES, 1);
  private final KeyCodec codec;
  private final long maxKeys;
  private final SortExec sparkSort;
  private final SQLMetric overCap;

  private LongArray keys = memory.own(LongArray.allocate(0));
  private long keyCount;
  private long nullCount;

  PartitionSort(KeyCodec codec, long maxKeys, SortExec sparkSort, SQLMetric overCap) {
    this.codec = codec;
    this.maxKeys = maxKeys;
    this.sparkSort = sparkSort;
    this.overCap = overCap;
  }

  Iterator<InternalRow> sort(Iterator<InternalRow> blocks) throws IOException {
    while (blocks.hasNext()) {
      InternalRow block = blocks.next();
      long[] ranks = KeyBlocks.ranksOf(block);
      if (keyCount + ranks.length > maxKeys) {
        return sortInSpark(block, blocks);
      }
      makeRoom(keyCount + ranks.length);
      keys.copyFrom(keyCount, ranks, 0, ranks.length);
      keyCount += ranks.length;
      nullCount += KeyBlocks.nullCountOf(block);
    }
    TaskEngines.of(task).sort(keys.slice(0, keyCount));
    return new HeldRows();
  }

  /**
   * Capacities are halvings of the cap. A page takes memory only once it is written, so the old
   * array and the copy of it stay within the cap together.
   */
  private void makeRoom(long count) {
    if (count <= keys.length()) {
      return;
    }
    long capacity = maxKeys;
    while (capacity / 2 >= Math.max(count, FIRST_KEYS)) {
      capacity /= 2;
    }
    LongArray larger = memory.own(LongArray.allocate(capacity));
    larger.slice(0, keyCount).copyFrom(keys.slice(0, keyCount));
    keys.close();
    keys = larger;
  }

  private Iterator<InternalRow> sortInSpark(InternalRow block, Iterator<InternalRow> rest)
      throws IOException {
    overCap.add(1);
    UnsafeExternalRowSorter sorter = sparkSort.createSorter();
    for (HeldRows held = new HeldRows(); held.hasNext(); ) {
      sorter.insertRow(held.next());
    }
    insert(block, sorter);
    while (rest.hasNext()) {
      insert(rest.next(), sorter);
    }
    return CollectionConverters.asJava(sorter.sort());
  }

  private void insert(InternalRow block, UnsafeExternalRowSorter sorter) throws IOException {
    row.setNullAt(0);
    for (long i = KeyBlocks.nullCountOf(block); i > 0; i--) {
      sorter.insertRow(row);
    }
    for (long rank : KeyBlocks.ranksOf(block)) {
      codec.write(row, rank);
      sorter.insertRow(row);
    }
  }

  /** The keys, with the nulls where Spark puts them. After the last, the memory is released. */
  private final class HeldRows implements Iterator<InternalRow> {
    private static final int ROWS_BETWEEN_CHECKS = 1 << 12;

    private long index = codec.descending() ? 0 : -nullCount;
    private final long end = index + nullCount + keyCount;

    @Override
    public boolean hasNext() {
      if (index < end) {
        return true;
      }
      memory.close();
      return false;
    }

    @Override
    public UnsafeRow next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      if (index % ROWS_BETWEEN_CHECKS == 0) {
        task.killTaskIfInterrupted();
      }
      if (index >= 0 && index < keyCount) {
        codec.write(row, keys.get(index));
      } else {
        row.setNullAt(0);
      }
      index++;
      return row;
    }
  }
}
