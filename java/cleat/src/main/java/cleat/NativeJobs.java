package cleat;

/**
 * The C library's algorithms, unchecked. An engine of 0 is the default one, a type is a value of
 * cleat_type, and a report comes from {@link cleat.internal.LastChoice#report}.
 */
final class NativeJobs {
  private NativeJobs() {}

  static native void sort(long engine, Object array, int from, int count, int type, byte[] report);

  static native void sortAt(long engine, long keys, long count, int type, byte[] report);
}
