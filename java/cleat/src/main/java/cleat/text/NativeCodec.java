package cleat.text;

/**
 * cleat/codec.h and cleat/codec_buffer.h, on raw handles and addresses. A failure is an exception.
 * An engine or a dictionary may be 0. What writes returns its size; what saves writes nothing to 0.
 */
final class NativeCodec {
  static final int SHARED = 1;
  static final int EXTEND = 2;

  private NativeCodec() {}

  static native long dictionaryOfWords(long words);

  static native long train(long engine, long base, long sample, long bytes, int codeBits);

  static native long loadDictionary(long saved, long bytes);

  static native long saveDictionary(long dictionary, long to, long capacity);

  static native int dictionaryId(long dictionary);

  static native void freeDictionary(long dictionary);

  static native long bound(long dictionary, int flags, long bytes);

  static native long packArray(
      long engine, long dictionary, int flags, byte[] data, long to, long capacity, byte[] report);

  static native long unpackedSize(byte[] packed);

  static native long unpackArray(long engine, long shared, byte[] packed, byte[] to, byte[] report);

  static native long packBuffer(
      long engine,
      long dictionary,
      int flags,
      long data,
      long bytes,
      long to,
      long capacity,
      byte[] report);

  static native long unpackedSizeOfBuffer(long engine, long packed, long bytes);

  static native long unpackBuffer(
      long engine, long shared, long packed, long bytes, long to, long capacity, byte[] report);

  static native long packTable(long engine, long dictionary, long rows);

  static native long loadTable(long saved, long bytes);

  static native long saveTable(long table, long to, long capacity);

  static native long rowCount(long table);

  /** Returns the row's length, and writes as much as fits. */
  static native long unpackRow(long table, long index, long to, long capacity);

  static native long unpackTable(long table);

  static native void freeTable(long table);
}
