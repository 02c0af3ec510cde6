package cleat.text;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Packs what is written to it, as {@link java.util.zip.GZIPOutputStream} does, into the bytes that
 * {@link Codec#pack} would give. It holds back up to 64 MiB to train on, off the heap, so the
 * output is complete only after {@link #finish} or {@link #close}.
 *
 * <p>Once a write has failed, the output never gets its end mark, and so cannot pass for whole.
 */
public final class PackOutputStream extends OutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private enum State {
    OPEN,
    FINISHED,
    FAILED,
    CLOSED
  }

  private final ReentrantLock turn = new ReentrantLock();
  private final OutputStream out;
  private final boolean syncFlush;
  private final CodecStream stream;

  /** Gathers short writes. While it is empty, output passes through it. */
  private final byte[] buffer = new byte[BUFFER_BYTES];

  private int buffered;
  private boolean needsEndMark = true;
  private State state = State.OPEN;

  /** A stream on the default engine, which trains its own dictionaries. */
  public PackOutputStream(OutputStream out) {
    this(out, Codec.packer());
  }

  /** A stream with the packer's engine and dictionary. */
  public PackOutputStream(OutputStream out, Packer packer) {
    this(out, packer, false);
  }

  /**
   * With {@code syncFlush}, each {@link #flush} ends a frame, so that a reader can unpack all that
   * was written before it. A frame takes 40 bytes or more, and trains anew unless the packer has a
   * ready dictionary. A reader cannot tell that whole frames are missing from the end.
   */
  public PackOutputStream(OutputStream out, Packer packer, boolean syncFlush) {
    this.out = Objects.requireNonNull(out, "the stream is null");
    this.syncFlush = syncFlush;
    this.stream = CodecStream.packing(packer);
  }

  @Override
  public void write(int b) throws IOException {
    turn.lock();
    try {
      begin();
      if (buffered == buffer.length) {
        feedBuffer();
      }
      buffer[buffered++] = (byte) b;
      needsEndMark = true;
      state = State.OPEN;
    } finally {
      turn.unlock();
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    turn.lock();
    try {
      begin();
      if (length > buffer.length - buffered) {
        feedBuffer();
      }
      if (length > buffer.length) {
        feed(bytes, offset, length);
      } else {
        System.arraycopy(bytes, offset, buffer, buffered, length);
        buffered += length;
      }
      needsEndMark |= length > 0;
      state = State.OPEN;
    } finally {
      turn.unlock();
    }
  }

  /** Flushes the underlying stream. Only with {@code syncFlush} does it first pack what is held. */
  @Override
  public void flush() throws IOException {
    turn.lock();
    try {
      if (syncFlush && (state == State.OPEN || state == State.FAILED)) {
        endFrame();
      }
      out.flush();
    } finally {
      turn.unlock();
    }
  }

  /** Completes the output, and leaves the underlying stream open. No write may follow. */
  public void finish() throws IOException {
    turn.lock();
    try {
      if (state != State.FINISHED) {
        endFrame();
        state = State.FINISHED;
        stream.close();
      }
    } finally {
      turn.unlock();
    }
  }

  /** Finishes, and closes the underlying stream even if that fails. Closing twice is harmless. */
  @Override
  public void close() throws IOException {
    turn.lock();
    try {
      if (state != State.CLOSED) {
        try (out) {
          finish();
        }
      }
    } finally {
      state = State.CLOSED;
      stream.close();
      turn.unlock();
    }
  }

  /** Starts a step, which counts as failed until it sets the state again. */
  private void begin() throws IOException {
    if (state != State.OPEN) {
      throw new IOException(
          switch (state) {
            case FINISHED -> "the stream is finished";
            case CLOSED -> "the stream is closed";
            default -> "the packed data is incomplete, as an earlier write failed";
          });
    }
    state = State.FAILED;
  }

  private void endFrame() throws IOException {
    begin();
    if (needsEndMark) {
      feedBuffer();
      stream.finish();
      drain();
      needsEndMark = false;
    }
    state = State.OPEN;
  }

  private void feedBuffer() throws IOException {
    feed(buffer, 0, buffered);
    buffered = 0;
  }

  private void feed(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0, count; done < length; done += count) {
      count = Math.min(length - done, CodecStream.PIECE_BYTES);
      stream.feed(bytes, offset + done, count);
      drain();
    }
  }

  private void drain() throws IOException {
    for (int count; (count = stream.take(buffer, 0, buffer.length)) > 0; ) {
      out.write(buffer, 0, count);
    }
  }
}
