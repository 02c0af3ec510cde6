package cleat.internal;

import java.nio.ByteBuffer;

/** The system's memory calls, unchecked. A negative result is a negated errno. */
final class Mappings {
  private Mappings() {}

  /** The system's words for a negative result. */
  static String problem(long result) {
    return CStrings.decode(describe((int) -result), 0);
  }

  private static native byte[] describe(int error);

  static native boolean exceedsMachine(long bytes);

  static native long wholePages(long bytes);

  /** Zeroed memory from the C heap. */
  static native long allocateTiny(long bytes);

  static native void freeTiny(long address);

  static native long map(long bytes, boolean huge);

  /** Maps the start of a file, which grows to {@code bytes} if it is writable. */
  static native long mapFile(byte[] path, long bytes, boolean writable);

  static native void unmap(long address, long bytes);

  /** Gives back the pages of part of a mapping. They read as zeros from then on. */
  static native void clear(long address, long bytes);

  /** Puts a mapping of zeros in the place of a whole mapping, and so frees its page tables too. */
  static native void replace(long address, long bytes, boolean writable);

  /** False if a mapped file has shrunk to end before this page. True if the system cannot tell. */
  static native boolean isInFile(long address);

  static native long flush(long address, long bytes);

  static native ByteBuffer window(long address, int bytes);

  static native long addressOf(ByteBuffer direct);
}
