package cleat.spark.internal;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The identity function, which marks a key for the {@link Planner}. The plan holds an ordinary
 * sort, so Spark still pushes filters through it, and makes a top-k of it under a limit.
 */
public final class CleatKey extends Expression implements CaseClass {
  private static final long serialVersionUID = 1;

  final Expression child;
  final long maxBytes;

  public CleatKey(Expression child, long maxBytes) {
    this.child = child;
    this.maxBytes = maxBytes;
  }

  @Override
  public List<Object> arguments() {
    return List.of(child, maxBytes);
  }

  @Override
  public Seq<Expression> children() {
    return Seqs.of(child);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new CleatKey(children.head(), maxBytes);
  }

  @Override
  public boolean nullable() {
    return child.nullable();
  }

  @Override
  public DataType dataType() {
    return child.dataType();
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return child.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return child.genCode(context);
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
