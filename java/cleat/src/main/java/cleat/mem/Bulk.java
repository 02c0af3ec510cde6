package cleat.mem;

import cleat.internal.Span;

/**
 * The C library's bulk operations. A type is a cleat_type, and a scalar the bits of one element.
 */
final class Bulk {
  // Updates; the glue has the same numbers.
  static final int FILL = 0;
  static final int COPY = 1;
  static final int ADD = 2;
  static final int SUBTRACT = 3;
  static final int MULTIPLY = 4;
  static final int SCALE = 5;
  static final int MULTIPLY_ADD = 6;

  // Reductions.
  static final int SUM = 0;
  static final int DOT = 1;
  static final int MIN = 2;
  static final int MAX = 3;

  private Bulk() {}

  /** An operation on one array is given it twice. */
  static void update(int operation, OffHeapArray out, OffHeapArray in, long scalar, int type) {
    checkSameLength(out, in);
    Span written = out.span;
    Span read = in.span;
    long to = written.acquireForWrite();
    try {
      long from = read.acquire();
      try {
        nativeUpdate(operation, to, from, scalar, out.length, type);
      } finally {
        read.release();
      }
    } finally {
      written.release();
    }
  }

  static long reduce(int operation, OffHeapArray a, OffHeapArray b, int type) {
    checkSameLength(a, b);
    long first = a.span.acquire();
    try {
      long second = b.span.acquire();
      try {
        return nativeReduce(operation, first, second, a.length, type);
      } finally {
        b.span.release();
      }
    } finally {
      a.span.release();
    }
  }

  private static void checkSameLength(OffHeapArray a, OffHeapArray b) {
    if (a.length != b.length) {
      throw new IllegalArgumentException(
          "the arrays' lengths differ: " + a.length + " and " + b.length + "; slice the longer");
    }
  }

  private static native void nativeUpdate(
      int operation, long out, long in, long scalar, long count, int type);

  private static native long nativeReduce(int operation, long a, long b, long count, int type);
}
