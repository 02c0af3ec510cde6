/** Cleat's matcher and sort inside Apache Spark 4. Start at {@link cleat.spark.CleatSpark}. */
@org.jspecify.annotations.NullMarked
package cleat.spark;
