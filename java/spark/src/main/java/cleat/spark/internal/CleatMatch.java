package cleat.spark.internal;

import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The logical operator: it adds the column {@code matches} if there is one, and else filters. */
public final class CleatMatch extends LogicalPlan implements CaseClass {
  private static final long serialVersionUID = 1;

  final Expression text;
  final Broadcast<Dictionary> words;
  final Option<Attribute> matches;
  final LogicalPlan child;

  public CleatMatch(
      Expression text, Broadcast<Dictionary> words, Option<Attribute> matches, LogicalPlan child) {
    this.text = text;
    this.words = words;
    this.matches = matches;
    this.child = child;
  }

  @Override
  public List<Object> arguments() {
    return List.of(text, words, matches, child);
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Seqs.of(child);
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new CleatMatch(text, words, matches, children.head());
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
  public boolean equals(@Nullable Object other) {
    return hasArgumentsOf(other);
  }

  @Override
  public int hashCode() {
    return arguments().hashCode();
  }
}
