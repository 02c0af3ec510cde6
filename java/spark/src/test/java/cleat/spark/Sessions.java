package cleat.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark for tests, on loopback and without its UI. */
public final class Sessions {
  private Sessions() {}

  static SparkSession.Builder on(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", "target/warehouse")
        .config("spark.sql.shuffle.partitions", 5);
  }

  /** One session for all. It runs two tasks at a time, and tries each twice. */
  public static SparkSession local() {
    return on("local[2,2]").getOrCreate();
  }

  /** The columns "id", which counts from 0, and "value". */
  static Dataset<Row> table(
      DataType type, int partitions, List<? extends @Nullable Object> values) {
    List<Row> rows = new ArrayList<>();
    for (Object value : values) {
      rows.add(RowFactory.create(rows.size(), value));
    }
    SparkSession spark = local();
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, partitions),
        new StructType().add("id", DataTypes.IntegerType).add("value", type));
  }

  /** The attempt at its task, from 0. The first fails at the row where the condition holds. */
  static Column attemptThatFailsAt(Column condition) {
    UDF1<@Nullable Boolean, Integer> attempt =
        fails -> {
          int number = TaskContext.get().attemptNumber();
          if (number == 0 && Boolean.TRUE.equals(fails)) {
            throw new IllegalStateException("the first attempt fails");
          }
          return number;
        };
    return functions.udf(attempt, DataTypes.IntegerType).asNondeterministic().apply(condition);
  }

  static String planOf(Dataset<Row> rows) {
    return rows.queryExecution().executedPlan().toString();
  }
}
