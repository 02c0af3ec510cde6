package cleat.spark.internal;

import cleat.mem.ByteArray;
import cleat.mem.IntArray;
import cleat.text.StringTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A partition's rows, a batch at a time, and their texts end to end. Spark reuses a row's memory
 * for the next, so both are copies; they are made as bytes, and no text is ever decoded.
 */
final class RowBatch {
  /** A batch ends with the row that takes it past its size. The host's stays in a core's cache. */
  private static final int HOST_BYTES_PER_CORE = 128 << 10;

  private static final int GPU_BYTES_PER_CORE = 2 << 20;

  private static final int MAX_CORES = 64;
  private static final int FIRST_ROWS = 1 << 10;
  private static final int FIRST_BYTES = 1 << 14;

  private final TaskContext task = TaskContext.get();
  private final int fullBytes =
      Math.min(task.cpus(), MAX_CORES)
          * (TaskEngines.gpuOf(task) == null ? HOST_BYTES_PER_CORE : GPU_BYTES_PER_CORE);
  private final TaskMemory memory = new TaskMemory();
  private final InputFiles files = new InputFiles();
  private final Iterator<InternalRow> source;
  private final StructType schema;
  private final Expression textOfRow;
  private final UnsafeRow view;
  private @Nullable UnsafeProjection toUnsafe;

  private int size;
  private byte[] rows = new byte[FIRST_BYTES];
  private int[] rowStarts = new int[FIRST_ROWS + 1];
  private byte[] texts = new byte[FIRST_BYTES];
  private int[] textStarts = new int[FIRST_ROWS + 1];
  private final BitSet nulls = new BitSet();

  private ByteArray nativeTexts = memory.own(ByteArray.allocate(0));
  private IntArray nativeStarts = memory.own(IntArray.allocate(0));

  /** {@code textOfRow} is bound to the schema. */
  RowBatch(Iterator<InternalRow> source, StructType schema, Expression textOfRow) {
    this.source = source;
    this.schema = schema;
    this.textOfRow = textOfRow;
    view = new UnsafeRow(schema.size());
  }

  /**
   * Reads the next batch. After the last it returns false, and releases the native memory.
   *
   * @param lineFeeds whether a line feed follows each text
   */
  boolean advance(boolean lineFeeds) {
    task.killTaskIfInterrupted();
    files.resume();
    size = 0;
    nulls.clear();
    while (rowStarts[size] < fullBytes && source.hasNext()) {
      add(source.next(), lineFeeds);
    }
    files.note(size);
    if (size == 0) {
      memory.close();
    }
    return size > 0;
  }

  private void add(InternalRow row, boolean lineFeed) {
    if (size + 1 == rowStarts.length) {
      rowStarts = Arrays.copyOf(rowStarts, 2 * size + 1);
      textStarts = Arrays.copyOf(textStarts, 2 * size + 1);
    }
    files.note(size);
    UnsafeRow unsafe = row instanceof UnsafeRow already ? already : convert(row);
    rowStarts[size + 1] = Math.addExact(rowStarts[size], unsafe.getSizeInBytes());
    rows = withRoom(rows, rowStarts[size + 1]);
    copy(
        unsafe.getBaseObject(),
        unsafe.getBaseOffset(),
        rows,
        rowStarts[size],
        unsafe.getSizeInBytes());
    addText(textOf(unsafe), lineFeed);
    size++;
  }

  /** An unsafe row stores a binary as it does a string. */
  private @Nullable UTF8String textOf(UnsafeRow row) {
    // The general way takes a sixth of a filter's time.
    if (textOfRow instanceof BoundReference column) {
      return row.getUTF8String(column.ordinal());
    }
    Object field = textOfRow.eval(row);
    return field instanceof byte[] bytes ? UTF8String.fromBytes(bytes) : (UTF8String) field;
  }

  private void addText(@Nullable UTF8String text, boolean lineFeed) {
    int end = textStarts[size];
    if (text == null) {
      nulls.set(size);
    } else {
      texts = withRoom(texts, end + text.numBytes() + 1);
      copy(text.getBaseObject(), text.getBaseOffset(), texts, end, text.numBytes());
      end += text.numBytes();
      if (lineFeed) {
        texts[end++] = '\n';
      }
    }
    textStarts[size + 1] = end;
  }

  /** Spark's own copy costs more in checks than a short row does in bytes. */
  private static void copy(@Nullable Object base, long offset, byte[] to, int start, int length) {
    if (base instanceof byte[] from) {
      System.arraycopy(from, (int) (offset - Platform.BYTE_ARRAY_OFFSET), to, start, length);
    } else {
      Platform.copyMemory(base, offset, to, Platform.BYTE_ARRAY_OFFSET + (long) start, length);
    }
  }

  private UnsafeRow convert(InternalRow row) {
    if (toUnsafe == null) {
      toUnsafe = UnsafeProjection.create(schema);
    }
    return toUnsafe.apply(row);
  }

  /** Doubling may overflow, and then the size is exact. */
  private static byte[] withRoom(byte[] bytes, int length) {
    return length <= bytes.length
        ? bytes
        : Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
  }

  int size() {
    return size;
  }

  DataType textType() {
    return textOfRow.dataType();
  }

  /** A row to hand on, valid until the next. */
  UnsafeRow row(int index) {
    files.restore(index);
    int start = rowStarts[index];
    view.pointTo(rows, Platform.BYTE_ARRAY_OFFSET + (long) start, rowStarts[index + 1] - start);
    return view;
  }

  boolean textIsNull(int index) {
    return nulls.get(index);
  }

  /** Where a text starts among the others, or for {@link #size} where the last ends. */
  int textStart(int index) {
    return textStarts[index];
  }

  byte textByte(int position) {
    return texts[position];
  }

  /** The texts off the heap, valid until the next batch. */
  ByteArray nativeTexts() {
    if (nativeTexts.length() < textStarts[size]) {
      nativeTexts.close();
      nativeTexts = memory.own(ByteArray.allocate(texts.length));
    }
    nativeTexts.copyFrom(0, texts, 0, textStarts[size]);
    return nativeTexts.slice(0, textStarts[size]);
  }

  /** A table on {@link #nativeTexts}, for the caller to close. A null is empty in it. */
  StringTable table() {
    if (nativeStarts.length() <= size) {
      nativeStarts.close();
      nativeStarts = memory.own(IntArray.allocate(textStarts.length));
    }
    nativeStarts.copyFrom(0, textStarts, 0, size + 1);
    return StringTable.wrap(nativeTexts(), nativeStarts.slice(0, size + 1));
  }
}
