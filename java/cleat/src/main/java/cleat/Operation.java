package cleat;

/**
 * What a scan or a reduction computes. Integers wrap around, floats are added as doubles, and a
 * minimum or maximum is {@link Math#min}'s or {@link Math#max}'s.
 */
public enum Operation {
  /** Over no elements, 0. */
  SUM(0),
  /** Over no elements, the type's greatest value: for floats, infinity. */
  MIN(1),
  /** Over no elements, the type's least value: for floats, negative infinity. */
  MAX(2);

  /** C's cleat_operation. */
  final int code;

  Operation(int code) {
    this.code = code;
  }
}
