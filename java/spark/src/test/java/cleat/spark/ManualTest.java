package cleat.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The manual's snippet, word for word. */
class ManualTest {
  @Test
  void matchesAndSorts() {
    List<String> list = List.of("out");
    Dataset<Row> rows =
        Sessions.local().sql("VALUES ('a timeout', 9L), ('way out', 7L)").toDF("line", "price");
    Dataset<Row> hits = CleatSpark.filterMatching(rows, "line", List.of("timeout", "refused"));
    Dataset<Row> all = CleatSpark.withMatches(rows, "line", Words.of(list).wholeWords(), "found");
    Dataset<Row> sorted = CleatSpark.sortKeys(rows, "price");

    assertThat(hits.collectAsList()).extracting(row -> row.getLong(1)).containsExactly(9L);
    assertThat(all.where("size(found) = 1").collectAsList())
        .extracting(row -> row.getLong(1))
        .containsExactly(7L);
    assertThat(sorted.collectAsList()).extracting(row -> row.getLong(0)).containsExactly(7L, 9L);
  }
}
