package cleat.spark.internal;

import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What {@code input_file_name()} and its kin give for the rows of a batch. Spark keeps that for the
 * row that the thread read last, so an operator that reads ahead must put it back for each row.
 */
final class InputFiles {
  /** A part of a file, from a row of the batch on. Outside any file, its start is negative. */
  private record Block(int firstRow, UTF8String path, long start, long length) {}

  private final Queue<Block> ahead = new ArrayDeque<>();
  private Block latest = current(0);

  private static Block current(int row) {
    return new Block(
        row,
        InputFileBlockHolder.getInputFilePath(),
        InputFileBlockHolder.getStartOffset(),
        InputFileBlockHolder.getLength());
  }

  /** Before the next batch is read: leaves things as the reader left them. */
  void resume() {
    restore(Integer.MAX_VALUE);
  }

  /** After a row has been read, or the end of the rows. */
  @SuppressWarnings("ReferenceEquality") // Spark makes a new path for each block.
  void note(int row) {
    if (row == 0 || InputFileBlockHolder.getInputFilePath() != latest.path()) {
      latest = current(row);
      ahead.add(latest);
    }
  }

  /** Before a row is handed on. Rows come in order. */
  void restore(int row) {
    while (!ahead.isEmpty() && ahead.element().firstRow() <= row) {
      Block block = ahead.remove();
      if (block.start() < 0) {
        InputFileBlockHolder.unset();
      } else {
        InputFileBlockHolder.set(block.path().toString(), block.start(), block.length());
      }
    }
  }
}
