package cleat.spark;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import cleat.Cleat;
import cleat.spark.internal.Probes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two executor processes, to each of which Spark assigns the GPU "0". That is a driver that poses
 * as one, and to Cleat device 1.
 */
class ClusterTest {
  private static final String FAKE_GPU = "Fake GPU";

  private static SparkSession spark;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String driver = System.getProperty("cleat.fakeGpu");
    assertThat(Path.of(driver)).as("the build's target fake_gpu").exists();
    // Spark's launcher wants this folder, though the class path below has all the jars.
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Path discovery = folder.resolve("gpus.sh");
    Files.writeString(discovery, "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"0\"]}'\n");
    Files.setPosixFilePermissions(discovery, fromString("rwx------"));

    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession.getDefaultSession().get().stop();
    }
    spark =
        Sessions.on("local-cluster[2,1,512]")
            .config("spark.executor.memory", "512m")
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.executorEnv.OCL_ICD_VENDORS", driver)
            .config("spark.worker.resource.gpu.amount", 1)
            .config("spark.worker.resource.gpu.discoveryScript", discovery.toString())
            .config("spark.executor.resource.gpu.amount", 1)
            .config("spark.task.resource.gpu.amount", 1)
            .config("spark.cores.max", 2)
            .config("spark.scheduler.minRegisteredResourcesRatio", 1)
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  /** Where the task's latest job ran. */
  private static Column engine() {
    return udf(() -> Cleat.lastChoice().engine(), DataTypes.StringType)
        .asNondeterministic()
        .apply();
  }

  private static Dataset<Row> rows() {
    return spark
        .range(0, 20_000, 1, 4)
        .selectExpr("if(id % 13 = 0, NULL, xxhash64(id)) AS key")
        .selectExpr("key", "hex(key) AS line");
  }

  @Test
  void matchesOnTheAssignedGpu() {
    Dataset<Row> expected = rows().filter(col("line").rlike("ABC|1234"));
    Dataset<Row> hits = CleatSpark.filterMatching(rows(), "line", List.of("ABC", "1234"));
    assertThat(hits.withColumn("engine", engine()).collectAsList())
        .isNotEmpty()
        .isEqualTo(expected.selectExpr("*", "'" + FAKE_GPU + "'").collectAsList());
  }

  @Test
  void sortsOnTheAssignedGpu() {
    List<Row> sorted =
        CleatSpark.sortKeys(rows(), "key").withColumn("on", engine()).collectAsList();
    assertThat(sorted)
        .isEqualTo(rows().orderBy("key").selectExpr("key", "'" + FAKE_GPU + "'").collectAsList());
  }

  @Test
  void eachExecutorCompilesTheWordsOnce() {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<String> seen = Probes.executorsAndMatchers(context, 12);
    assertThat(seen).hasSize(12);
    assertThat(seen.stream().distinct().map(pair -> pair.substring(0, 1)))
        .containsExactlyInAnyOrder("0", "1");
  }

  @Test
  void anAddressThatIsNoGpuIsRefused() {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    assertThat(Probes.gpusAt(context, List.of("0", "1", "GPU-1f")))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo(FAKE_GPU),
            second -> assertThat(second).contains("GPU \"1\"", "the indices 0 to 0"),
            third -> assertThat(third).contains("GPU \"GPU-1f\"", "the indices 0 to 0"));
  }
}
