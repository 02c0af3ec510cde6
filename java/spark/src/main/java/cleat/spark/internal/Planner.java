package cleat.spark.internal;

import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Turns Cleat's parts of a logical plan into physical operators. */
final class Planner extends SparkStrategy {
  private static final Planner INSTANCE = new Planner();

  private Planner() {}

  static synchronized void addTo(SparkSession session) {
    ExperimentalMethods methods = session.experimental();
    if (!methods.extraStrategies().contains(INSTANCE)) {
      methods.extraStrategies_$eq(methods.extraStrategies().toList().$colon$colon(INSTANCE));
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof CleatMatch match) {
      return Seqs.of(
          new CleatMatchExec(match.text, match.words, match.matches, planLater(match.child)));
    }
    if (plan instanceof Sort sort
        && sort.order().head().child() instanceof CleatKey key
        && isWholeRow(key, sort)) {
      SortOrder marked = sort.order().head();
      SortOrder order =
          new SortOrder(
              key.child, marked.direction(), marked.nullOrdering(), Seqs.copyOf(List.of()));
      return Seqs.of(new CleatSortExec(order, key.maxBytes, planLater(sort.child())));
    }
    return Seqs.copyOf(List.of());
  }

  /** If the optimizer has made anything else of the sort, Spark runs it. */
  private static boolean isWholeRow(CleatKey key, Sort sort) {
    return sort.global()
        && sort.order().size() == 1
        && sort.output().size() == 1
        && sort.output().head().semanticEquals(key.child);
  }
}
