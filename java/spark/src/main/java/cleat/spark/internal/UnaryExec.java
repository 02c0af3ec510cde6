package cleat.spark.internal;

import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** A physical operator with one child, and one count for Spark's UI. */
public abstract class UnaryExec extends SparkPlan implements CaseClass {
  private static final long serialVersionUID = 1;

  final SparkPlan child;
  private final String counterName;
  private @Nullable SQLMetric counter;

  UnaryExec(SparkPlan child, String counterName) {
    this.child = child;
    this.counterName = counterName;
  }

  /** Made on first use, because most copies of an operator never run. */
  final synchronized SQLMetric counter() {
    if (counter == null) {
      counter = SQLMetrics.createMetric(sparkContext(), counterName);
    }
    return counter;
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return new Map.Map1<>(counterName, counter());
  }

  @Override
  public Seq<SparkPlan> children() {
    return Seqs.of(child);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return hasArgumentsOf(other);
  }

  @Override
  public final int hashCode() {
    return arguments().hashCode();
  }
}
