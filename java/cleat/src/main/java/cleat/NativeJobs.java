package cleat;

/**
 * The C library's algorithms, unchecked. An engine of 0 is the default one, a type is a value of
 * cleat_type, and a report comes from {@link cleat.internal.LastChoice#report}. Names that end in
 * "At" take addresses, and those that start with "enqueue" take buffers and return an event.
 */
final class NativeJobs {
  private NativeJobs() {}

  static native void sort(long engine, Object array, int from, int count, int type, byte[] report);

  static native void sortAt(long engine, long keys, long count, int type, byte[] report);

  static native void argsort(
      long engine, Object keys, int[] indices, int type, boolean descending, byte[] report);

  static native void argsortAt(
      long engine,
      long keys,
      long indices,
      long count,
      int type,
      boolean descending,
      byte[] report);

  static native void sortByKey(
      long engine,
      Object keys,
      Object payloads,
      int type,
      int payloadType,
      boolean descending,
      byte[] report);

  static native void sortByKeyAt(
      long engine,
      long keys,
      long payloads,
      long count,
      int type,
      long payloadBytes,
      boolean descending,
      byte[] report);

  static native void sortSegments(
      long engine, Object keys, int[] offsets, int type, boolean descending, byte[] report);

  static native void sortSegmentsAt(
      long engine,
      long keys,
      long count,
      int type,
      long offsets,
      long segments,
      int offsetType,
      boolean descending,
      byte[] report);

  static native void scanAt(long values, long count, int type, int operation, boolean exclusive);

  static native long enqueueSort(
      long engine,
      long keys,
      long first,
      long count,
      int type,
      boolean descending,
      int waitCount,
      long waits);

  static native long enqueueArgsort(
      long engine,
      long keys,
      long indices,
      long count,
      int type,
      int indexType,
      boolean descending,
      int waitCount,
      long waits);

  static native long enqueueSortByKey(
      long engine,
      long keys,
      long payloads,
      long count,
      int type,
      int payloadBytes,
      boolean descending,
      int waitCount,
      long waits);

  static native long enqueueSortSegments(
      long engine,
      long keys,
      long count,
      int type,
      long offsets,
      long segments,
      int offsetType,
      boolean descending,
      long verdict,
      int waitCount,
      long waits);

  static native long enqueueScan(
      long engine,
      long in,
      long out,
      long count,
      int type,
      int operation,
      boolean exclusive,
      int waitCount,
      long waits);

  static native long enqueueReduce(
      long engine,
      long in,
      long result,
      long count,
      int type,
      int operation,
      int waitCount,
      long waits);
}
