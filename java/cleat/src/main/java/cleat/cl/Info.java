package cleat.cl;

import cleat.internal.CStrings;
import cleat.internal.Platform;
import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Info queries on raw handles. Kinds and details are those of {@link Shortcuts#info}. */
final class Info {
  private Info() {}

  static long number(int kind, long object, long detail, int param, int bytes) {
    long value = Shortcuts.number(kind, object, detail, param, bytes);
    return value != Shortcuts.NO_NUMBER
        ? value
        : numberOrFailure(kind, object, detail, param, bytes);
  }

  private static long numberOrFailure(int kind, long object, long detail, int param, int bytes) {
    try (Scratch scratch = Scratch.open()) {
      long value = scratch.word(0);
      checked(Shortcuts.info(kind, object, detail, param, bytes, value), param);
      return bytes == Long.BYTES
          ? scratch.getLong(value)
          : Integer.toUnsignedLong(scratch.getInt(value));
    }
  }

  /** As {@link #number}, but 0 if the driver has no answer to this query. */
  static long numberOrZero(int kind, long object, long detail, int param, int bytes) {
    try {
      return number(kind, object, detail, param, bytes);
    } catch (CLException e) {
      if (Retries.isShortage(e.status())) {
        throw e;
      }
      return 0;
    }
  }

  /** A handle, a size or a bit field. */
  static long word(int kind, long object, int param) {
    return number(kind, object, 0, param, Long.BYTES);
  }

  static byte[] bytes(int kind, long object, long detail, int param) {
    long size = checked(Shortcuts.info(kind, object, detail, param, 0, 0), param);
    if (size == 0) {
      return new byte[0];
    }
    try (Scratch scratch = Scratch.open()) {
      long value = scratch.allocate(size);
      checked(Shortcuts.info(kind, object, detail, param, size, value), param);
      return scratch.getBytes(value, Math.toIntExact(size));
    }
  }

  static String text(int kind, long object, long detail, int param) {
    return CStrings.decode(bytes(kind, object, detail, param), 0);
  }

  static long[] words(byte[] bytes) {
    ByteBuffer answer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    long[] words = new long[bytes.length / Platform.WORD_BYTES];
    for (int i = 0; i < words.length; i++) {
      words[i] = Platform.IS_32_BIT ? Integer.toUnsignedLong(answer.getInt()) : answer.getLong();
    }
    return words;
  }

  private static long checked(long sizeOrStatus, int param) {
    if (sizeOrStatus < 0) {
      throw Errors.of((int) sizeOrStatus, "the info query 0x" + Integer.toHexString(param));
    }
    return sizeOrStatus;
  }
}
