package cleat.spark.internal;

import cleat.text.MatchMode;
import cleat.text.Matches;
import cleat.text.WordMatcher;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition, each with a list of its matches. A batch is searched as one text, in
 * which a line feed ends each row; a match that takes in such a line feed is dropped.
 */
final class MatchLists implements Iterator<InternalRow> {
  private final RowBatch batch;
  private final Dictionary words;
  private final WordMatcher matcher;
  private final SQLMetric hitCount;
  private final boolean isString;
  private final UnsafeProjection toUnsafe;
  private final GenericInternalRow added = new GenericInternalRow(1);
  private final JoinedRow joined = new JoinedRow();

  /** Null unless a row of the batch is yet to come. */
  private @Nullable Matches matches;

  private int nextRow;
  private long nextMatch;

  /** The schema is that of the result. */
  MatchLists(RowBatch batch, Dictionary words, SQLMetric hitCount, StructType schema) {
    this.batch = batch;
    this.words = words;
    this.matcher = words.matcher().on(TaskEngines.of(TaskContext.get()));
    this.hitCount = hitCount;
    isString = batch.textType() instanceof StringType;
    toUnsafe = UnsafeProjection.create(schema);
  }

  static DataType typeFor(DataType text) {
    DataType word = text instanceof StringType ? DataTypes.StringType : text;
    return DataTypes.createArrayType(
        new StructType().add("word", word, false).add("position", DataTypes.IntegerType, false),
        false);
  }

  @Override
  public boolean hasNext() {
    if (matches == null && batch.advance(true)) {
      matches = matcher.find(batch.nativeTexts(), MatchMode.ALL);
      nextRow = 0;
      nextMatch = 0;
    }
    return matches != null;
  }

  @Override
  public InternalRow next() {
    if (!hasNext() || matches == null) {
      throw new NoSuchElementException();
    }
    int row = nextRow++;
    if (batch.textIsNull(row)) {
      added.setNullAt(0);
    } else {
      added.update(0, takeMatches(matches, row));
    }
    if (nextRow == batch.size()) {
      matches = null;
    }
    return toUnsafe.apply(joined.apply(batch.row(row), added));
  }

  private GenericArrayData takeMatches(Matches all, int row) {
    List<InternalRow> list = new ArrayList<>();
    int lineFeed = batch.textStart(row + 1) - 1;
    int passed = batch.textStart(row);
    int position = 1;
    for (; nextMatch < all.size() && all.start(nextMatch) <= lineFeed; nextMatch++) {
      if (all.end(nextMatch) > lineFeed) {
        continue;
      }
      for (; passed + widthAt(passed) <= all.start(nextMatch); position++) {
        passed += widthAt(passed);
      }
      byte[] word = words.word(all.word(nextMatch));
      Object[] fields = {isString ? UTF8String.fromBytes(word) : word, position};
      list.add(new GenericInternalRow(fields));
    }
    hitCount.add(list.isEmpty() ? 0 : 1);
    return new GenericArrayData(list.toArray());
  }

  /** As Spark steps through a string, well-formed or not. */
  private int widthAt(int position) {
    return isString ? UTF8String.numBytesForFirstByte(batch.textByte(position)) : 1;
  }
}
