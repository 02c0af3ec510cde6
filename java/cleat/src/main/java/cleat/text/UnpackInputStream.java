package cleat.text;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks another stream, as {@link java.util.zip.GZIPInputStream} does: one packed input, or
 * several end to end, and nothing after them. Every byte has been checked when it is returned.
 *
 * <p>Damage is an {@link IOException}, and an early end an {@link EOFException}, with a {@link
 * DamagedDataException} as the cause. It comes after the sound blocks before it, and again at each
 * later read.
 */
public final class UnpackInputStream extends InputStream {
  private static final int BUFFER_BYTES = 8 << 10;

  private final ReentrantLock turn = new ReentrantLock();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final InputStream in;
  private final CodecStream stream;

  /**
   * It grows while reads fill it, so that a short stream costs little and threads share a long one.
   */
  private byte[] packed = new byte[BUFFER_BYTES];

  /** Serves short reads, from {@code position} up to {@code limit}. */
  private final byte[] buffer = new byte[BUFFER_BYTES];

  private int position;
  private int limit;
  private boolean inputEnded;
  private @Nullable RuntimeException failure;

  /** A stream on the default engine. It reads nothing yet. */
  public UnpackInputStream(InputStream in) {
    this(in, Codec.packer());
  }

  /** A stream with the packer's engine and shared dictionary. */
  public UnpackInputStream(InputStream in, Packer packer) {
    this.in = Objects.requireNonNull(in, "the stream is null");
    this.stream = CodecStream.unpacking(packer);
  }

  @Override
  public int read() throws IOException {
    turn.lock();
    try {
      stream.checkOpen();
      return position < limit || refill() ? buffer[position++] & 0xFF : -1;
    } finally {
      turn.unlock();
    }
  }

  @Override
  public int read(byte[] to, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, to.length);
    turn.lock();
    try {
      stream.checkOpen();
      if (position == limit && length >= buffer.length) {
        return unpack(to, offset, length);
      }
      if (position == limit && length > 0 && !refill()) {
        return -1;
      }
      int count = Math.min(length, limit - position);
      System.arraycopy(buffer, position, to, offset, count);
      position += count;
      return count;
    } finally {
      turn.unlock();
    }
  }

  /** Some of the bytes that are unpacked already; 0 does not mean the end. */
  @Override
  public int available() throws IOException {
    turn.lock();
    try {
      stream.checkOpen();
      if (position == limit) {
        limit = stream.take(buffer, 0, buffer.length);
        position = 0;
      }
      return limit - position;
    } finally {
      turn.unlock();
    }
  }

  /** Closes the underlying stream too, without waiting for a read. Closing twice is harmless. */
  @Override
  public void close() throws IOException {
    if (!closed.getAndSet(true)) {
      stream.close();
      in.close();
    }
  }

  private boolean refill() throws IOException {
    limit = Math.max(0, unpack(buffer, 0, buffer.length));
    position = 0;
    return limit > 0;
  }

  /** Waits for at least one byte, or returns -1. */
  private int unpack(byte[] to, int offset, int length) throws IOException {
    int count;
    while ((count = stream.take(to, offset, length)) == 0) {
      if (failure != null) {
        String message = failure.getMessage();
        IOException thrown = inputEnded ? new EOFException(message) : new IOException(message);
        thrown.initCause(failure);
        throw thrown;
      }
      if (inputEnded) {
        return -1;
      }
      feed();
    }
    return count;
  }

  /** A failure of the underlying stream, such as a time-out, changes nothing here. */
  private void feed() throws IOException {
    int count = in.read(packed, 0, packed.length);
    if (count > packed.length) {
      throw new IOException(
          "the stream claims to have read " + count + " bytes of " + packed.length);
    }
    try {
      inputEnded = count < 0;
      if (inputEnded) {
        stream.finish();
      } else if (count > 0) {
        stream.feed(packed, 0, count);
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    if (count == packed.length && count < CodecStream.PIECE_BYTES) {
      packed = new byte[2 * count];
    }
  }
}
