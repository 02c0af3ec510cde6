package cleat.spark.internal;

import static org.apache.spark.sql.classic.ExpressionUtils.column;

import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/** The driver's part of each call: it checks the column, and adds to the dataset's plan. */
public final class Plans {
  private static final String SORT_BYTES = "spark.cleat.sort.maxBytes";
  private static final String DEFAULT_SORT_BYTES = "64m";

  private Plans() {}

  public static Dataset<Row> filterMatching(Dataset<Row> rows, String name, Dictionary words) {
    return match(rows, textColumn(rows, name), words, Option.empty());
  }

  public static Dataset<Row> withMatches(
      Dataset<Row> rows, String name, Dictionary words, String into) {
    Expression text = textColumn(rows, name);
    DataType type = MatchLists.typeFor(text.dataType());
    Attribute matches =
        DataTypeUtils.toAttribute(
            DataTypes.createStructField("_cleat_" + into, type, text.nullable()));
    // For a self-join Spark can renumber an alias, but not what an unknown operator produces.
    return match(rows, text, words, Option.apply(matches))
        .withColumn(into, column(matches))
        .drop(column(matches));
  }

  private static Dataset<Row> match(
      Dataset<Row> rows, Expression text, Dictionary words, Option<Attribute> matches) {
    SparkSession session = sessionOf(rows);
    Planner.addTo(session);
    var broadcast = JavaSparkContext.fromSparkContext(session.sparkContext()).broadcast(words);
    return org.apache.spark.sql.classic.Dataset.ofRows(
        session, new CleatMatch(text, broadcast, matches, planOf(rows)));
  }

  public static Dataset<Row> sortKeys(Dataset<Row> rows, String name, boolean descending) {
    Expression key = resolve(rows, name);
    boolean fitsLong = KeyCodec.of(key.dataType(), descending) != null;
    if (!fitsLong && !(key.dataType() instanceof DecimalType)) {
      throw wrongType(name, key, "sorting takes numbers, dates or timestamps");
    }
    SparkSession session = sessionOf(rows);
    Planner.addTo(session);
    Dataset<Row> keys = rows.select(name);
    Attribute selected = planOf(keys).output().head();
    Column order = column(fitsLong ? new CleatKey(selected, sortBytes(session)) : selected);
    return keys.orderBy(descending ? order.desc() : order.asc());
  }

  private static long sortBytes(SparkSession session) {
    String size = session.conf().get(SORT_BYTES, DEFAULT_SORT_BYTES);
    try {
      return JavaUtils.byteStringAsBytes(size);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          SORT_BYTES + " is \"" + size + "\", which is not a size such as 64m or 1g", e);
    }
  }

  private static Expression textColumn(Dataset<Row> rows, String name) {
    Expression text = resolve(rows, name);
    if (text.dataType() instanceof StringType string) {
      if (!string.isUTF8BinaryCollation()) {
        throw wrongType(name, text, "matching compares bytes; collate it as UTF8_BINARY");
      }
    } else if (!(text.dataType() instanceof BinaryType)) {
      throw wrongType(name, text, "matching takes STRING or BINARY");
    }
    return text;
  }

  private static Expression resolve(Dataset<Row> rows, String name) {
    Objects.requireNonNull(name, "the column's name is null");
    var sameName = sessionOf(rows).sessionState().conf().resolver();
    Option<NamedExpression> found = planOf(rows).resolveQuoted(name, sameName);
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no column \""
              + name
              + "\"; the rows have: "
              + String.join(", ", rows.columns()));
    }
    // A field of a struct comes with an alias, which only a projection may hold.
    Expression named = (Expression) found.get();
    return named instanceof Attribute ? named : named.children().head();
  }

  private static IllegalArgumentException wrongType(String name, Expression column, String need) {
    return new IllegalArgumentException(
        "the column \"" + name + "\" is " + column.dataType().sql() + ", but " + need);
  }

  private static SparkSession sessionOf(Dataset<Row> rows) {
    if (Objects.requireNonNull(rows, "the rows are null").sparkSession()
        instanceof SparkSession session) {
      return session;
    }
    throw new IllegalArgumentException(
        "these rows are from Spark Connect, whose client cannot plan; use a classic session");
  }

  private static LogicalPlan planOf(Dataset<Row> rows) {
    return rows.queryExecution().analyzed();
  }
}
