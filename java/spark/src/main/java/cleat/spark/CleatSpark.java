package cleat.spark;

import cleat.spark.internal.Plans;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Dictionary matching and sorting as transformations of a dataset.
 *
 * <pre>{@code
 * Dataset<Row> hits = CleatSpark.filterMatching(rows, "line", List.of("timeout", "refused"));
 * }</pre>
 *
 * <p>They are lazy, as Spark's own are. Each task works on the GPU that Spark assigned to it, or
 * else on the host, with a thread for each of its cores. A column is named as for {@link
 * Dataset#col}; one that is missing or of the wrong type is an {@link IllegalArgumentException}
 * from the call itself.
 */
public final class CleatSpark {
  private CleatSpark() {}

  /**
   * The rows whose string or binary column contains any of the words. A null contains none.
   *
   * @throws IllegalArgumentException if a word is empty
   */
  public static Dataset<Row> filterMatching(Dataset<Row> rows, String column, List<String> words) {
    return filterMatching(rows, column, Words.of(words));
  }

  /** As {@link #filterMatching(Dataset, String, List)}, by the rules that the words carry. */
  public static Dataset<Row> filterMatching(Dataset<Row> rows, String column, Words words) {
    return Plans.filterMatching(rows, column, present(words).dictionary());
  }

  /**
   * All the rows, with the matches in a string or binary column as the column {@code into}, which
   * replaces any of that name. It is null for a null, and otherwise an array of {@code struct<word,
   * position>}: every occurrence, overlapping or not, by position and then length. The word is as
   * the list has it. Positions count as for Spark's {@code substring}: from 1, in the characters of
   * a string or the bytes of a binary.
   *
   * @throws IllegalArgumentException if a word is empty
   */
  public static Dataset<Row> withMatches(
      Dataset<Row> rows, String column, List<String> words, String into) {
    return withMatches(rows, column, Words.of(words), into);
  }

  /** As {@link #withMatches(Dataset, String, List, String)}, by the rules that the words carry. */
  public static Dataset<Row> withMatches(
      Dataset<Row> rows, String column, Words words, String into) {
    Objects.requireNonNull(into, "the name of the new column is null");
    return Plans.withMatches(rows, column, present(words).dictionary(), into);
  }

  /**
   * One column of numbers, dates or timestamps alone, as {@code
   * rows.select(column).orderBy(column)} gives it: nulls first, and NaNs last. A partition with
   * more keys than fit {@code spark.cleat.sort.maxBytes}, at 8 bytes each, goes to Spark's sort.
   */
  public static Dataset<Row> sortKeys(Dataset<Row> rows, String column) {
    return Plans.sortKeys(rows, column, false);
  }

  /** As {@link #sortKeys}, in the order of Spark's {@code desc}: NaNs first, and nulls last. */
  public static Dataset<Row> sortKeysDescending(Dataset<Row> rows, String column) {
    return Plans.sortKeys(rows, column, true);
  }

  private static Words present(Words words) {
    return Objects.requireNonNull(words, "the words are null");
  }
}
