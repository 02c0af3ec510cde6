package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.internal.opencl.Memory;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Chars as UTF-8. A lone surrogate becomes three bytes that no well-formed word holds. */
final class Utf8Pieces implements Query.Pieces<RuntimeException> {
  /** Where a chunk ends, in both units. */
  record Mark(int chars, long bytes) {}

  private static final int MAX_BYTES_PER_CHAR = 3;
  private static final int CHUNK_CHARS = 8 << 10;
  private static final byte[] LONE_SURROGATE = {(byte) 0xED, (byte) 0xA0, (byte) 0x80};

  private final CharSequence text;
  private final int length;
  private final CharsetEncoder encoder = UTF_8.newEncoder();

  // The encoder is fast only between arrays.
  private final CharBuffer chars;
  private final ByteBuffer bytes;

  private final Queue<Mark> marks = new ArrayDeque<>();
  private int next;
  private long encodedBytes;

  Utf8Pieces(CharSequence text) {
    this.text = text;
    length = text.length();
    chars = CharBuffer.allocate(Math.min(length, CHUNK_CHARS));
    bytes = ByteBuffer.allocate(MAX_BYTES_PER_CHAR * chars.capacity());
  }

  long mostBytes() {
    return (long) MAX_BYTES_PER_CHAR * length;
  }

  /** Forgets the marks up to a byte position, and returns the last of them, if there was one. */
  @Nullable Mark passMarks(long position) {
    Mark last = null;
    while (!marks.isEmpty() && marks.element().bytes() <= position) {
      last = marks.remove();
    }
    return last;
  }

  @Override
  public int next(long to, int capacity) {
    if (next == length) {
      return -1;
    }
    int filled = 0;
    while (next < length) {
      int end = next + Math.min(length - next, CHUNK_CHARS);
      if (MAX_BYTES_PER_CHAR * (end - next) > capacity - filled) {
        break;
      }
      encodeUpTo(end < length && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end);
      Memory.copyFromArray(bytes.array(), 0, to + filled, bytes.position());
      filled += bytes.position();
    }
    return filled;
  }

  private void encodeUpTo(int end) {
    text.subSequence(next, end).toString().getChars(0, end - next, chars.array(), 0);
    chars.clear().limit(end - next);
    bytes.clear();
    encoder.reset();
    while (encoder.encode(chars, bytes, true).isError()) {
      chars.get();
      bytes.put(LONE_SURROGATE);
    }
    next = end;
    encodedBytes += bytes.position();
    marks.add(new Mark(next, encodedBytes));
  }
}
