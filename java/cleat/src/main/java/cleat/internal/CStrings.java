package cleat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Text crosses JNI as bytes, because JNI's own strings are not UTF-8 and trust their input. */
public final class CStrings {
  private CStrings() {}

  /** UTF-8 with a closing NUL. {@code what} names the text in the error for a NUL within it. */
  public static byte[] encode(String text, String what) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(what + " holds a NUL character");
    }
    byte[] bytes = text.getBytes(UTF_8);
    return Arrays.copyOf(bytes, bytes.length + 1);
  }

  /** The text from {@code start} to the first NUL, or to the end. */
  public static String decode(byte[] bytes, int start) {
    int end = start;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return new String(bytes, start, end - start, UTF_8);
  }
}
