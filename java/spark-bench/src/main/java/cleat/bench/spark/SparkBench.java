package cleat.bench.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import cleat.bench.Row.Times;
import cleat.spark.CleatSpark;
import com.hankcs.algorithm.AhoCorasickDoubleArrayTrie;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * Cleat beside Spark's own ways, in local mode on every core: {@code SparkBench INPUTS PART...}. A
 * time is that of a whole query, planning included.
 */
public final class SparkBench {
  private static final int MATCH_WARM_UPS = 15;
  private static final int MATCH_RUNS = 11;
  private static final int SLOW_RUNS = 3;
  private static final long KEYS = 50_000_000;

  /** A regular expression of all the words would take minutes over the whole text. */
  private static final int RLIKE_SHARE = 50;

  private final SparkSession spark;
  private final Dataset<Row> lines;
  private final List<String> words;

  private SparkBench(SparkSession spark, Path inputs) throws IOException {
    this.spark = spark;
    lines = spark.read().text(inputs.resolve("english.txt").toString());
    words = Files.readAllLines(inputs.resolve("english-1000.words"));
  }

  public static void main(String[] args) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .getOrCreate()) {
      SparkBench bench = new SparkBench(spark, Path.of(args[0]));
      for (String part : List.of(args).subList(1, args.length)) {
        switch (part) {
          case "match" -> bench.besideUdf();
          case "rlike" -> bench.besideRlike();
          case "sort" -> bench.besideOrderBy();
          default -> throw new IllegalArgumentException("there is no part " + part);
        }
      }
    }
  }

  /** The peer is compiled and broadcast once, and Cleat's words anew for each query. */
  private void besideUdf() {
    Map<String, Boolean> entries = new TreeMap<>();
    words.forEach(word -> entries.put(word, true));
    var trie = new AhoCorasickDoubleArrayTrie<Boolean>();
    trie.build(entries);
    var broadcast = JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(trie);
    UDF1<String, Boolean> holdsWord = line -> broadcast.value().matches(line);
    Column condition = udf(holdsWord, DataTypes.BooleanType).apply(col("value"));

    String peer = "UDF, double-array trie 1.2.3";
    filter(lines, condition, peer, MATCH_RUNS)
        .warmUp(MATCH_WARM_UPS)
        .print("GCIDE, from its file", 2);
    filter(lines.cache(), condition, peer, MATCH_RUNS)
        .warmUp(MATCH_WARM_UPS)
        .print("GCIDE, cached", 2);
    lines.unpersist(true);
  }

  private void besideRlike() {
    Dataset<Row> some = lines.sample(1.0 / RLIKE_SHARE, 1).cache();
    filter(some, col("value").rlike(String.join("|", words)), "rlike", SLOW_RUNS)
        .warmUp(1)
        .print("1/" + RLIKE_SHARE + " of GCIDE, cached", 0);
    some.unpersist(true);
  }

  private Contest filter(Dataset<Row> rows, Column condition, String peer, int runs) {
    return new Contest(
        group("lines that hold one of 1,000 words"),
        () -> CleatSpark.filterMatching(rows, "value", words).count(),
        peer,
        () -> rows.filter(condition).count(),
        runs);
  }

  private void besideOrderBy() {
    sort(KEYS / 25).warmUp(2);
    sort(KEYS).print("50M random longs", 0);
  }

  private Contest sort(long count) {
    Dataset<Row> keys = spark.range(count).selectExpr("xxhash64(id) AS key");
    return new Contest(
        group("sorting"),
        () -> Digest.of(CleatSpark.sortKeys(keys, "key")),
        "orderBy",
        () -> Digest.of(keys.orderBy("key")),
        SLOW_RUNS);
  }

  private String group(String work) {
    int cores = spark.sparkContext().defaultParallelism();
    return "Spark " + spark.version() + " on " + cores + " cores, " + work;
  }

  /** Two queries that take turns, and must give equal results. */
  private record Contest(
      String group, Supplier<Object> query, String peerName, Supplier<Object> peer, int runs) {
    Contest warmUp(int rounds) {
      for (int i = 0; i < rounds; i++) {
        round();
      }
      return this;
    }

    void print(String work, double target) {
      double[] ours = new double[runs];
      double[] theirs = new double[runs];
      for (int i = 0; i < runs; i++) {
        double[] milliseconds = round();
        ours[i] = milliseconds[0];
        theirs[i] = milliseconds[1];
      }
      new cleat.bench.Row(group, work, "ms", Times.of(ours), peerName, Times.of(theirs), target)
          .print();
    }

    private double[] round() {
      long start = System.nanoTime();
      Object ours = query.get();
      long middle = System.nanoTime();
      Object theirs = peer.get();
      long end = System.nanoTime();
      if (!ours.equals(theirs)) {
        throw new IllegalStateException("Cleat gives " + ours + ", and " + peerName + " " + theirs);
      }
      return new double[] {(middle - start) / 1e6, (end - middle) / 1e6};
    }
  }
}
