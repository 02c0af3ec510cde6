import static org.apache.spark.sql.functions.col;

import cleat.spark.CleatSpark;
import cleat.spark.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** FindLines WORDS TEXT counts the lines that hold a word, and shows the most frequent words. */
public final class FindLines {
  public static void main(String[] args) throws IOException {
    Words words = Words.of(Files.readAllLines(Path.of(args[0]))).wholeWords().ignoringCase();
    try (SparkSession spark = SparkSession.builder().appName("FindLines").getOrCreate()) {
      Dataset<Row> lines = spark.read().text(args[1]).toDF("line");

      Dataset<Row> hits = CleatSpark.filterMatching(lines, "line", words);
      System.out.println(hits.count() + " lines hold a word");

      CleatSpark.withMatches(lines, "line", words, "found")
          .selectExpr("explode(found.word) AS word")
          .groupBy("word")
          .count()
          .orderBy(col("count").desc())
          .show(10);
    }
  }
}
