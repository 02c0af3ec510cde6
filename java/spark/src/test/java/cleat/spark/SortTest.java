package cleat.spark;

import static cleat.spark.CleatSpark.sortKeys;
import static cleat.spark.CleatSpark.sortKeysDescending;
import static cleat.spark.Sessions.local;
import static cleat.spark.Sessions.planOf;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order, beside Spark's own. */
class SortTest {
  private static final String CAP = "spark.cleat.sort.maxBytes";

  @AfterEach
  void restoreTheCap() {
    local().conf().unset(CAP);
  }

  /** One in thirteen is null. The formula may use the row's {@code id}, and its hash {@code h}. */
  private static Dataset<Row> keys(long count, String formula) {
    return local()
        .range(0, count, 1, 2)
        .selectExpr("id", "xxhash64(id) AS h")
        .selectExpr("id", "if(id % 13 = 0, NULL, " + formula + ") AS key");
  }

  /** Returns what it has run, ascending. */
  private static Dataset<Row> assertSortsAsSpark(Dataset<Row> rows, String column) {
    List<Row> expected = rows.select(column).orderBy(column).collectAsList();
    Dataset<Row> sorted = sortKeys(rows, column);
    assertThat(sorted.schema()).isEqualTo(rows.select(column).schema());
    assertThat(sorted.collectAsList()).isEqualTo(expected);
    return sorted;
  }

  private static void assertDescendsAsSpark(Dataset<Row> rows, String column) {
    assertThat(sortKeysDescending(rows, column).collectAsList())
        .isEqualTo(rows.select(column).orderBy(col(column).desc()).collectAsList());
  }

  private static long partitionsOverTheCap(Dataset<Row> sorted) {
    return sorted
        .queryExecution()
        .executedPlan()
        .metrics()
        .apply("partitions over the memory cap")
        .value();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tinyint(h % 128)",
        "smallint(h % 32768)",
        "hash(id)",
        "CASE id WHEN 1 THEN -9223372036854775808L WHEN 2 THEN 9223372036854775807L ELSE h END",
        "float(h / 1e12)",
        "h / 1e15d",
        "CAST(h / 1e9 AS DECIMAL(18, 3))",
        "date_from_unix_date(int(h % 50000))",
        "timestamp_micros(h % 1000000000000000)",
        "CAST(timestamp_micros(h % 1000000000000000) AS TIMESTAMP_NTZ)"
      })
  void everyTypeOrdersAsInSpark(String formula) {
    assertThat(planOf(assertSortsAsSpark(keys(2000, formula), "key"))).contains("CleatSort");
  }

  @Test
  void decimalsWiderThanALongAreLeftToSpark() {
    Dataset<Row> rows = keys(100, "CAST(h AS DECIMAL(30, 5))");
    assertThat(planOf(assertSortsAsSpark(rows, "key"))).doesNotContain("CleatSort");
  }

  @ParameterizedTest
  @ValueSource(strings = {"double", "float"})
  void nullsNansAndZerosOrderAsInSpark(String type) {
    double negativeNan = Double.longBitsToDouble(-1);
    double infinity = Double.POSITIVE_INFINITY;
    List<Double> values =
        Arrays.asList(
            negativeNan, 0.0, null, infinity, -0.0, Double.NaN, -infinity, -1.5, null, 4.9e-324);
    Dataset<Row> rows =
        Sessions.table(DataTypes.DoubleType, 3, values).select(col("value").cast(type));
    Dataset<Row> sorted = assertSortsAsSpark(rows, "value");
    assertDescendsAsSpark(rows, "value");
    // Rows with either zero are equal.
    assertThat(sorted.collectAsList().toString()).contains("[-1.5], [-0.0], [0.0]");
  }

  @Test
  void takesSkewAndEmptyPartitions() {
    Dataset<Row> skewed = keys(300_000, "if(id % 20 = 1, h, 7)");
    assertThat(partitionsOverTheCap(assertSortsAsSpark(skewed, "key"))).isZero();
    assertDescendsAsSpark(
        keys(50, "if(id % 2 = 0, 9223372036854775807L, -9223372036854775808L)"), "key");
    assertSortsAsSpark(keys(2, "h"), "key");
    assertSortsAsSpark(keys(9, "h").filter("key IS NULL"), "key");
    assertThat(sortKeys(keys(9, "h").filter("id % 10 = 9"), "key").collectAsList()).isEmpty();
  }

  @Test
  void keysOfSeveralRunsOutgrowTheFirstArrays() {
    long count = 3_000_017;
    Dataset<Row> shuffled = local().range(0, count, 1, 1).selectExpr("id * 7919 % " + count + " k");
    long[] ends =
        sortKeys(shuffled, "k")
            .selectExpr("k", "monotonically_increasing_id() AS place")
            .selectExpr("shiftright(place, 33) AS part", "k - (place & 4294967295) AS first")
            .groupBy("part", "first")
            .count()
            .orderBy("part")
            .collectAsList()
            .stream()
            .flatMapToLong(row -> LongStream.of(row.getLong(1), row.getLong(1) + row.getLong(2)))
            .toArray();
    // Each partition counts up from its first key, which is where the one before it ended.
    assertThat(ends).hasSize(10).isSorted().startsWith(0).endsWith(count);
    assertThat(Arrays.stream(ends).distinct()).hasSize(6);
  }

  @Test
  void sortsBetweenOtherShuffles() {
    Dataset<Row> counts = keys(3000, "h % 100").groupBy("key").count();
    Dataset<Row> sorted = sortKeys(counts, "count");
    assertThat(sorted.collectAsList())
        .isEqualTo(counts.select("count").orderBy("count").collectAsList());
    assertThat(sorted.limit(7).distinct().collectAsList())
        .hasSameElementsAs(counts.select("count").orderBy("count").limit(7).collectAsList());
  }

  @Test
  void onlyAPartitionOverTheCapGoesToSpark() {
    local().conf().set(CAP, "40k");
    Dataset<Row> skewed = keys(20_000, "if(id % 4 = 1, h, 7)");
    assertThat(partitionsOverTheCap(assertSortsAsSpark(skewed, "key"))).isOne();
    local().conf().set(CAP, "1k");
    assertDescendsAsSpark(keys(5000, "h"), "key");
    local().conf().set(CAP, "0");
    assertThat(partitionsOverTheCap(assertSortsAsSpark(keys(2000, "h"), "key"))).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plenty", "-1"})
  void aCapThatIsNoSizeFailsOnTheDriver(String cap) {
    local().conf().set(CAP, cap);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sortKeys(keys(1, "h"), "key"))
        .withMessageContaining(CAP + " is \"" + cap + "\"");
  }

  @Test
  void aRetriedTaskGivesEachKeyOnce() {
    Dataset<Row> rows = keys(5000, "4999 - id");
    List<Row> sorted =
        sortKeys(rows, "key")
            .withColumn("attempt", Sessions.attemptThatFailsAt(col("key").equalTo(2500)))
            .collectAsList();
    assertThat(sorted).extracting(row -> row.get(1)).contains(0, 1);
    assertThat(sorted.stream().map(row -> row.get(0)).toList())
        .isEqualTo(rows.orderBy("key").collectAsList().stream().map(row -> row.get(1)).toList());
  }
}
