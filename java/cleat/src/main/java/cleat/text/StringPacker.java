package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.mem.ByteArray;
import cleat.mem.LongArray;

/**
 * Lays strings end to end in off-heap memory. They gather on the heap first, in batches that stay
 * in the cache, since a short copy is much cheaper there.
 */
final class StringPacker implements AutoCloseable {
  private static final int BATCH_BYTES = 16 << 10;
  private static final int BATCH_STRINGS = 512;

  /** Up to this length a loop over the characters beats making a byte[] of them. */
  private static final int SHORT_CHARS = 32;

  private final byte[] batch = new byte[BATCH_BYTES];
  private final long[] batchEnds = new long[BATCH_STRINGS];
  private int batchBytes;
  private int batchStrings;

  private final LongArray offsets;
  private ByteArray bytes;
  private long storedBytes;
  private long storedStrings;
  private boolean finished;

  StringPacker(int count) {
    offsets = LongArray.allocate(count + 1L);
    bytes = ByteArray.allocate(0);
  }

  void add(String string) {
    if (string.length() > SHORT_CHARS || !addAscii(string)) {
      checkSurrogates(string);
      add(string.getBytes(UTF_8));
    }
  }

  private boolean addAscii(String string) {
    int length = string.length();
    makeRoom(length);
    int start = batchBytes;
    for (int i = 0; i < length; i++) {
      char next = string.charAt(i);
      if (next >= 0x80) {
        return false;
      }
      batch[start + i] = (byte) next;
    }
    batchBytes += length;
    batchEnds[batchStrings++] = storedBytes + batchBytes;
    return true;
  }

  /** {@code getBytes} would put a question mark, which as a word would match those of a text. */
  private void checkSurrogates(String string) {
    for (int i = 0; i < string.length(); i++) {
      if (Character.isSurrogate(string.charAt(i)) && !isInPair(string, i)) {
        throw new IllegalArgumentException(
            ("string " + (storedStrings + batchStrings) + " has half of a surrogate pair at " + i)
                + ", which UTF-8 cannot hold; mend it, or pass bytes to StringTable.ofBytes");
      }
    }
  }

  private static boolean isInPair(String string, int index) {
    return Character.isSupplementaryCodePoint(string.codePointAt(index))
        || Character.isSupplementaryCodePoint(string.codePointBefore(index + 1));
  }

  void add(byte[] string) {
    makeRoom(string.length);
    if (string.length > BATCH_BYTES) {
      store(string, string.length);
    } else {
      System.arraycopy(string, 0, batch, batchBytes, string.length);
      batchBytes += string.length;
    }
    batchEnds[batchStrings++] = storedBytes + batchBytes;
  }

  /** The table, which owns the memory from now on. */
  StringTable finish() {
    flush();
    StringTable table = StringTable.owning(bytes.slice(0, storedBytes), offsets);
    finished = true;
    return table;
  }

  private void makeRoom(int length) {
    if (batchStrings == BATCH_STRINGS || length > BATCH_BYTES - batchBytes) {
      flush();
    }
  }

  private void flush() {
    offsets.copyFrom(storedStrings + 1, batchEnds, 0, batchStrings);
    storedStrings += batchStrings;
    batchStrings = 0;
    store(batch, batchBytes);
    batchBytes = 0;
  }

  private void store(byte[] source, int count) {
    if (storedBytes + count > bytes.length()) {
      grow(storedBytes + count);
    }
    bytes.copyFrom(storedBytes, source, 0, count);
    storedBytes += count;
  }

  /**
   * Guesses the whole size from the strings so far, with room to spare, because pages that are
   * never touched cost nothing. A few long strings at the start must not make the guess absurd.
   */
  private void grow(long needed) {
    long remaining = offsets.length() - 1 - storedStrings;
    double guess = 2.0 * (double) needed / (double) Math.max(1, storedStrings) * (double) remaining;
    long spare = Math.min((long) guess, Math.max(needed, 256 << 20));
    ByteArray larger = ByteArray.allocate(needed + Math.max(spare, remaining > 0 ? needed / 2 : 0));
    larger.slice(0, storedBytes).copyFrom(bytes.slice(0, storedBytes));
    bytes.close();
    bytes = larger;
  }

  @Override
  public void close() {
    if (!finished) {
      bytes.close();
      offsets.close();
    }
  }
}
