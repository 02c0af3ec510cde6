package cleat.spark.internal;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The physical form of {@link CleatMatch}. Rows keep their partitions and their order. */
public final class CleatMatchExec extends UnaryExec {
  private static final long serialVersionUID = 1;

  private final Expression text;
  private final Broadcast<Dictionary> words;
  private final Option<Attribute> matches;

  public CleatMatchExec(
      Expression text, Broadcast<Dictionary> words, Option<Attribute> matches, SparkPlan child) {
    super(child, "rows that hold a word");
    this.text = text;
    this.words = words;
    this.matches = matches;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute().toJavaRDD().mapPartitions(work()).rdd();
  }

  /** It is sent to the executors, so it does not refer to this operator. */
  private FlatMapFunction<Iterator<InternalRow>, InternalRow> work() {
    Expression bound = BindReferences.bindReference(text, allAttributes(), false);
    StructType from = child.schema();
    StructType to = schema();
    Broadcast<Dictionary> broadcast = words;
    SQLMetric hits = counter();
    if (matches.isEmpty()) {
      return rows -> new MatchingRows(new RowBatch(rows, from, bound), broadcast.value(), hits);
    }
    return rows -> new MatchLists(new RowBatch(rows, from, bound), broadcast.value(), hits, to);
  }

  @Override
  public List<Object> arguments() {
    return List.of(text, words, matches, child);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new CleatMatchExec(text, words, matches, children.head());
  }

  @Override
  public Seq<Attribute> output() {
    return child.output().toList().appendedAll(matches.toList());
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet().filter(matches::contains);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }
}
