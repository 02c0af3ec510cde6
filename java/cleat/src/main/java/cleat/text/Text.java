package cleat.text;

import cleat.cl.CLBuffer;
import cleat.internal.opencl.Memory;
import cleat.mem.ByteArray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * How each kind of text reaches the C library. Native memory is searched where it lies. Anything
 * else is copied in pieces, so that no array is pinned and memory stays bounded. Each object serves
 * one search.
 *
 * @param <X> what reading it may throw
 */
interface Text<X extends Exception> {
  long search(Query query) throws X;

  /** Takes positions in bytes, and gives the visitor those that the text's user expects. */
  default MatchVisitor inOwnUnits(MatchVisitor visitor, Dictionary dictionary) {
    return visitor;
  }

  static Text<RuntimeException> of(byte[] text) {
    return of(ByteBuffer.wrap(present(text)));
  }

  static Text<RuntimeException> of(ByteBuffer text) {
    ByteBuffer rest = present(text).slice();
    if (rest.isDirect()) {
      return of(ByteArray.wrap(rest));
    }
    return query -> query.search((to, capacity) -> copySome(rest, to, capacity), rest.remaining());
  }

  private static int copySome(ByteBuffer rest, long to, int capacity) {
    int bytes = Math.min(capacity, rest.remaining());
    if (bytes == 0) {
      return -1;
    }
    if (rest.hasArray()) {
      Memory.copyFromArray(rest.array(), (long) rest.arrayOffset() + rest.position(), to, bytes);
    } else {
      Memory.view(to, bytes).put(0, rest, rest.position(), bytes);
    }
    rest.position(rest.position() + bytes);
    return bytes;
  }

  static Text<RuntimeException> of(ByteArray text) {
    present(text);
    return query -> query.search(text);
  }

  static Text<RuntimeException> of(CLBuffer text) {
    present(text);
    return query -> query.search(text);
  }

  static Text<RuntimeException> of(CharSequence text) {
    Utf8Pieces pieces = new Utf8Pieces(present(text));
    return new Text<>() {
      @Override
      public long search(Query query) {
        return query.search(pieces, pieces.mostBytes());
      }

      @Override
      public MatchVisitor inOwnUnits(MatchVisitor visitor, Dictionary dictionary) {
        return new CharPositions(text, pieces, dictionary.wordChars(), visitor);
      }
    };
  }

  /** It is read, not mapped: a file that shrinks under a mapping kills the process. */
  static Text<IOException> of(Path text) {
    present(text);
    return query -> {
      try (ReadableByteChannel file = Files.newByteChannel(text)) {
        return query.search(
            (to, capacity) -> file.read(Memory.view(to, capacity)), Query.UNKNOWN_SIZE);
      }
    };
  }

  static Text<IOException> of(InputStream text) {
    present(text);
    return query -> {
      byte[] chunk = new byte[64 << 10];
      return query.search(
          (to, capacity) -> readSome(text, chunk, to, capacity), Query.UNKNOWN_SIZE);
    };
  }

  /** Waits only for the first bytes, so that the matches of a live stream come at once. */
  private static int readSome(InputStream text, byte[] chunk, long to, int capacity)
      throws IOException {
    int filled = 0;
    do {
      int wanted = Math.min(chunk.length, capacity - filled);
      int bytes = text.read(chunk, 0, wanted);
      if (bytes < 0) {
        return filled > 0 ? filled : -1;
      }
      if (bytes > wanted) {
        throw new IOException("the stream claims to have read " + bytes + " bytes of " + wanted);
      }
      Memory.copyFromArray(chunk, 0, to + filled, bytes);
      filled += bytes;
    } while (filled < capacity && isReady(text));
    return filled;
  }

  private static boolean isReady(InputStream text) {
    try {
      return text.available() > 0;
    } catch (IOException e) {
      // Files.newInputStream throws this for a pipe, which can be read all the same.
      return false;
    }
  }

  private static <T> T present(T text) {
    return Objects.requireNonNull(text, "the text is null");
  }
}
