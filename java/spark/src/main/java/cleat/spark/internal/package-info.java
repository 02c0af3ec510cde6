/**
 * Operators for Spark's planner, and what they run in a task. None of this is API: a class is
 * public only because {@code cleat.spark} calls it, or because Spark copies it by reflection.
 */
@org.jspecify.annotations.NullMarked
package cleat.spark.internal;
