package cleat.spark.internal;

import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** The rows of one partition that hold a word. */
final class MatchingRows implements Iterator<InternalRow> {
  private final RowBatch batch;
  private final WordMatcher matcher;
  private final SQLMetric hitCount;

  private BitSet hits = new BitSet();
  private int nextHit = -1;

  MatchingRows(RowBatch batch, Dictionary words, SQLMetric hitCount) {
    this.batch = batch;
    this.matcher = words.matcher().on(TaskEngines.of(TaskContext.get()));
    this.hitCount = hitCount;
  }

  @Override
  public boolean hasNext() {
    while (nextHit < 0 && batch.advance(false)) {
      try (StringTable texts = batch.table()) {
        hits = matcher.matchingRows(texts);
      }
      hitCount.add(hits.cardinality());
      nextHit = hits.nextSetBit(0);
    }
    return nextHit >= 0;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    InternalRow row = batch.row(nextHit);
    nextHit = hits.nextSetBit(nextHit + 1);
    return row;
  }
}
