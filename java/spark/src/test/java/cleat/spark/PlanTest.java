package cleat.spark;

import static cleat.spark.CleatSpark.filterMatching;
import static cleat.spark.CleatSpark.sortKeys;
import static cleat.spark.CleatSpark.withMatches;
import static cleat.spark.Sessions.local;
import static cleat.spark.Sessions.planOf;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operators among Spark's own, and what the driver refuses. */
class PlanTest {
  private static final List<String> WORDS = List.of("11", "23");

  private final Dataset<Row> rows = local().range(0, 30, 1, 2).selectExpr("id", "string(id) line");

  private static List<String> lines(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(" ")).toList();
  }

  /** Running it would fail otherwise, so an exception that a test expects is the driver's. */
  private Dataset<Row> neverRun() {
    return rows.filter("raise_error('a task ran') IS NULL");
  }

  @Test
  void aBadColumnOrWordFailsOnTheDriver() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filterMatching(neverRun(), "lime", WORDS))
        .withMessage("there is no column \"lime\"; the rows have: id, line");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sortKeys(neverRun(), "ID2"))
        .withMessageContaining("no column \"ID2\"");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withMatches(neverRun(), "id", WORDS, "found"))
        .withMessage("the column \"id\" is BIGINT, but matching takes STRING or BINARY");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sortKeys(neverRun(), "line"))
        .withMessageContaining("\"line\" is STRING, but sorting takes numbers");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> filterMatching(neverRun().selectExpr("line COLLATE UTF8_LCASE s"), "s", WORDS))
        .withMessageContaining("collate it as UTF8_BINARY");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filterMatching(neverRun(), "line", List.of("a", "")))
        .withMessageContaining("word 1 of the list is empty");
    assertThatNullPointerException()
        .isThrownBy(() -> filterMatching(neverRun(), "line", Arrays.asList("a", null)))
        .withMessage("word 1 of the list is null");
  }

  @Test
  void callsAreLazyEvenAfterAShuffle() {
    Dataset<Row> shuffled = neverRun().repartition(3);
    Dataset<Row> listed =
        withMatches(filterMatching(shuffled, "line", WORDS), "line", WORDS, "all");
    assertThat(listed.schema().simpleString())
        .isEqualTo("struct<id:bigint,line:string,all:array<struct<word:string,position:int>>>");
    assertThat(planOf(sortKeys(listed, "id"))).contains("CleatSort", "CleatMatch");
  }

  @Test
  void columnsAreNamedAsInSparkAndKeepTheirIdentity() {
    Dataset<Row> nested = rows.selectExpr("struct(id, line) AS log", "line AS `a.b`");
    assertThat(lines(filterMatching(nested, "LOG.line", WORDS).select(nested.col("log.id"))))
        .containsExactly("11", "23");
    assertThat(filterMatching(nested, "`a.b`", WORDS).count()).isEqualTo(2);
    assertThat(sortKeys(nested, "log.id").columns()).containsExactly("id");
    Dataset<Row> replaced = withMatches(rows, "line", WORDS, "line");
    assertThat(lines(replaced.filter("size(line) > 0").selectExpr("id", "line[0].word")))
        .containsExactly("11 11", "23 23");
  }

  @Test
  void resultsCanBeCachedAndJoinedWithThemselves() {
    Dataset<Row> listed = withMatches(filterMatching(rows, "line", WORDS), "line", WORDS, "found");
    Dataset<Row> pairs =
        listed
            .as("a")
            .join(listed.as("b"), col("a.id").lt(col("b.id")))
            .selectExpr("a.found[0].word", "b.found[0].word");
    assertThat(lines(pairs)).containsExactly("11 23");

    Dataset<Row> hits = filterMatching(rows, "line", WORDS).cache();
    assertThat(planOf(hits.select("id"))).contains("InMemoryTableScan");
    assertThat(lines(hits.union(filterMatching(rows, "line", List.of("29"))).select("id")))
        .containsExactly("11", "23", "29");
    hits.unpersist();
  }

  @Test
  void columnsThatNobodyUsesAreNotRead(@TempDir Path folder) {
    String table = folder.resolve("table").toString();
    rows.withColumn("other", col("id")).write().parquet(table);
    Dataset<Row> ids = filterMatching(local().read().parquet(table), "line", WORDS).select("id");
    assertThat(lines(ids)).containsExactlyInAnyOrder("11", "23");
    assertThat(planOf(ids)).contains("ReadSchema: struct<id:bigint,line:string>");
  }

  @Test
  void rowsKnowTheirFileThoughABatchSpansSeveral(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a"), "11 a\nnothing\n");
    Files.writeString(folder.resolve("b"), "23 b\n" + "nothing\n".repeat(100_000) + "11 b\n");
    Files.writeString(folder.resolve("c"), "23 c\n");
    Dataset<Row> text = local().read().text(folder.toString()).coalesce(1);
    Dataset<Row> hits = filterMatching(text, "value", WORDS);
    assertThat(
            lines(hits.selectExpr("value", "right(input_file_name(), 1)", "_metadata.file_name")))
        .containsExactlyInAnyOrder("11 a a a", "23 b b b", "11 b b b", "23 c c c");
  }

  @Test
  void aStreamCanBeFiltered(@TempDir Path folder) throws Exception {
    Path input = Files.createDirectory(folder.resolve("input"));
    Files.writeString(input.resolve("log"), "10\n11\n12\n123\n");
    filterMatching(local().readStream().text(input.toString()), "value", WORDS)
        .writeStream()
        .format("memory")
        .queryName("hits")
        .option("checkpointLocation", folder.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(lines(local().table("hits"))).containsExactly("11", "123");
  }

  @Test
  void aSortUnderALimitBecomesSparksTopK() {
    Dataset<Row> least = sortKeys(rows.selectExpr("-id AS key"), "key").limit(2);
    assertThat(lines(least)).containsExactly("-29", "-28");
    assertThat(planOf(least)).contains("TakeOrderedAndProject");
  }
}
