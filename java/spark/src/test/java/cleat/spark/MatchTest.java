package cleat.spark;

import static cleat.spark.CleatSpark.filterMatching;
import static cleat.spark.CleatSpark.withMatches;
import static cleat.spark.Sessions.table;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What matches, beside Spark's own string functions. */
class MatchTest {
  /** In order of length, as the matches at one position are. */
  private static final List<String> WORDS = List.of("é😀", "a\n", "\nb", "ab ", "abab", "b\nab");

  private static List<@Nullable String> texts(int count, int longest) {
    Random random = new Random(count);
    String[] letters = {"a", "a", "b", "b", "B", " ", "\n", "é", "😀"};
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String text =
          random
              .ints(random.nextInt(longest + 1), 0, letters.length)
              .mapToObj(letter -> letters[letter])
              .collect(Collectors.joining());
      texts.add(i % 11 == 0 ? null : text);
    }
    return texts;
  }

  private static Column containsAny(List<?> words) {
    return words.stream()
        .map(word -> col("value").contains(lit(word)))
        .reduce(lit(false), Column::or);
  }

  private static Dataset<Row> withSparksMatches(Dataset<Row> rows, List<?> words) {
    Column[] literals = words.stream().map(word -> lit(word)).toArray(Column[]::new);
    String atEach =
        "transform(sequence(1, length(value) + 1), p -> transform("
            + "filter(words, w -> substring(value, p, length(w)) = w),"
            + " w -> named_struct('word', w, 'position', p)))";
    return rows.withColumn("words", org.apache.spark.sql.functions.array(literals))
        .withColumn("found", expr("flatten(" + atEach + ")"))
        .drop("words");
  }

  private static void assertSame(Dataset<Row> actual, Dataset<Row> expected) {
    List<String> wanted = expected.toJSON().collectAsList();
    assertThat(wanted).isNotEmpty();
    assertThat(actual.toJSON().collectAsList()).isEqualTo(wanted);
  }

  @Test
  void agreesWithSparkOverSeveralBatchesWithNullAndEmptyRows() {
    Dataset<Row> rows = table(StringType, 1, texts(15_000, 8));
    assertSame(filterMatching(rows, "value", WORDS), rows.filter(containsAny(WORDS)));
    assertSame(withMatches(rows, "value", WORDS, "found"), withSparksMatches(rows, WORDS));
  }

  @Test
  void takesEmptyPartitionsAndARowLargerThanABatch() {
    String large = "x".repeat(3 << 20);
    Dataset<Row> rows =
        table(StringType, 9, Arrays.asList("", large + "abab", null, large, "abab"));
    assertThat(filterMatching(rows, "value", WORDS).select("id").collectAsList())
        .extracting(row -> row.getInt(0))
        .containsExactly(1, 4);
    assertThat(withMatches(rows, "value", WORDS, "found").select("found.position").collectAsList())
        .extracting(row -> row.isNullAt(0) ? "null" : row.getList(0).toString())
        .containsExactly("[]", "[" + (large.length() + 1) + "]", "null", "[]", "[1]");
    assertThat(filterMatching(rows.limit(0), "value", WORDS).count()).isZero();
    assertThat(filterMatching(rows, "value", List.of()).count()).isZero();
  }

  @Test
  void binariesAndMalformedStringsAreMatchedAsTheyAre() {
    Random random = new Random(1);
    byte[] alphabet = {0, '\n', 'a', (byte) 0x80, (byte) 0xC3, (byte) 0xFF};
    List<byte[]> values = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      byte[] value = new byte[random.nextInt(10)];
      for (int j = 0; j < value.length; j++) {
        value[j] = alphabet[random.nextInt(alphabet.length)];
      }
      values.add(value);
    }
    List<byte[]> words = List.of(new byte[] {0, -1}, new byte[] {-1, '\n'}, new byte[] {'a', 0, 0});
    Dataset<Row> rows = table(BinaryType, 2, values);
    Dataset<Row> listed = withSparksMatches(rows, words);
    Dataset<Row> kept = listed.filter("size(found) > 0").drop("found");
    assertSame(withMatches(rows, "value", Words.ofBytes(words), "found"), listed);
    assertSame(filterMatching(rows, "value", Words.ofBytes(words)), kept);

    Dataset<Row> strings = rows.withColumn("value", col("value").cast(StringType));
    Dataset<Row> hits = filterMatching(strings, "value", Words.ofBytes(words));
    assertSame(hits.withColumn("value", col("value").cast(BinaryType)), kept);
  }

  @Test
  void wholeWordsAndIgnoredCaseAgreeWithRegularExpressions() {
    Dataset<Row> rows = table(StringType, 2, texts(3000, 8));
    Words words = Words.of(List.of("ab", "bb")).wholeWords().ignoringCase();
    String pattern = "(?i)(?<![a-z])(ab|bb)(?![a-z])";
    assertSame(filterMatching(rows, "value", words), rows.filter(col("value").rlike(pattern)));
    assertSame(
        withMatches(rows, "value", words, "found").selectExpr("found.word AS found"),
        rows.selectExpr("regexp_extract_all(lower(value), '" + pattern + "') AS found"));
  }

  @Test
  void aRetriedTaskGivesEachRowOnce() {
    Dataset<Row> rows = table(StringType, 1, texts(15_000, 8));
    Dataset<Row> failing =
        rows.withColumn("attempt", Sessions.attemptThatFailsAt(col("id").equalTo(14_000)));
    assertSame(
        filterMatching(failing, "value", WORDS),
        rows.filter(containsAny(WORDS)).withColumn("attempt", lit(1)));
  }
}
