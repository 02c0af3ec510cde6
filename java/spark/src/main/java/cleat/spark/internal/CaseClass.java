package cleat.spark.internal;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * What Scala would generate for a node of Spark's trees. Spark finds a node's expressions among its
 * arguments, and rewrites them by calling its public constructor.
 */
interface CaseClass extends Product, Serializable {
  /** Those of the constructor, in order. */
  List<Object> arguments();

  @Override
  default int productArity() {
    return arguments().size();
  }

  @Override
  default Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  default boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }

  default boolean hasArgumentsOf(@Nullable Object other) {
    return other instanceof CaseClass node
        && canEqual(node)
        && arguments().equals(node.arguments());
  }
}
