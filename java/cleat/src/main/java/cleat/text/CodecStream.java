package cleat.text;

import cleat.internal.Handle;
import cleat.internal.Uses;
import java.io.IOException;
import java.util.Objects;

/**
 * A C stream that packs or unpacks, with the output that has not been taken yet. One thread at a
 * time may use it, and any may close it. The caller checks the ranges of arrays.
 */
final class CodecStream {
  /** The most that one call copies, so that the collector never waits long. */
  static final int PIECE_BYTES = 1 << 20;

  private final Handle handle;

  private CodecStream(Packer packer, boolean packs) {
    Objects.requireNonNull(packer, "the packer is null");
    try (Uses uses = new Uses()) {
      long stream = nativeOpen(packer.engine(uses), packer.dictionary(uses), packer.flags, packs);
      handle = uses.passTo(stream, "the stream", CodecStream::nativeClose).closeWith(this);
    }
  }

  static CodecStream packing(Packer packer) {
    return new CodecStream(packer, true);
  }

  static CodecStream unpacking(Packer packer) {
    return new CodecStream(packer, false);
  }

  /** Takes from 1 to PIECE_BYTES. */
  void feed(byte[] piece, int offset, int length) throws IOException {
    try (Uses uses = new Uses()) {
      nativeFeed(address(uses), piece, offset, length);
    }
  }

  /** Ends the input. A stream that packs then starts another. */
  void finish() throws IOException {
    try (Uses uses = new Uses()) {
      nativeFinish(address(uses));
    }
  }

  /** Returns how many bytes of output it moved; 0 if none waits. */
  int take(byte[] to, int offset, int length) throws IOException {
    try (Uses uses = new Uses()) {
      return nativeTake(address(uses), to, offset, Math.min(length, PIECE_BYTES));
    }
  }

  private long address(Uses uses) throws IOException {
    try {
      return uses.add(handle, this);
    } catch (IllegalStateException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  void checkOpen() throws IOException {
    if (!handle.isOpen()) {
      throw new IOException("the stream is closed");
    }
  }

  void close() {
    handle.close();
  }

  private static native long nativeOpen(long engine, long dictionary, int flags, boolean packs);

  private static native void nativeFeed(long stream, byte[] piece, int offset, int length);

  private static native void nativeFinish(long stream);

  private static native int nativeTake(long stream, byte[] to, int offset, int length);

  private static native void nativeClose(long stream);
}
