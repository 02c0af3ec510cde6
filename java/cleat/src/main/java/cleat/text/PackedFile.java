package cleat.text;

import cleat.internal.FileNames;
import cleat.internal.Handle;
import cleat.internal.Uses;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Packed data in a file or an array, of which any byte range can be unpacked. A read takes and
 * checks only the index, the blocks that hold the range, and their dictionary.
 *
 * <pre>{@code
 * try (PackedFile file = PackedFile.open(path)) {
 *   byte[] page = file.read(1L << 30, 4096);
 * }
 * }</pre>
 *
 * <p>Threads may share a file, and take turns. Damage is an {@link IOException} whose cause is a
 * {@link DamagedDataException}; other ranges can still be read.
 */
public final class PackedFile implements Closeable {
  /** A multiple of the block size, so that no block is unpacked twice. */
  private static final int PIECE_BYTES = 4 << 20;

  private interface Opener {
    long open(long shared) throws IOException;
  }

  private final ReentrantLock turn = new ReentrantLock();
  private final String name;
  private final long engine;
  private final long size;
  private final Handle handle;

  private PackedFile(String name, Packer packer, Opener opener) throws IOException {
    this.name = name;
    try (Uses uses = new Uses()) {
      engine = packer.engine(uses);
      long file = opener.open(packer.dictionary(uses));
      size = nativeSize(file);
      handle = uses.passTo(file, "the packed file", PackedFile::nativeClose).closeWith(this);
    } catch (IOException | DamagedDataException e) {
      throw failure(name, e);
    }
  }

  /** Opens a regular file, and checks its end marks. */
  public static PackedFile open(Path file) throws IOException {
    return open(file, Codec.packer());
  }

  /** As {@link #open(Path)}, with the packer's engine and shared dictionary. */
  public static PackedFile open(Path file, Packer packer) throws IOException {
    byte[] path = FileNames.ofReadable(file);
    return new PackedFile(
        file.toString(),
        packer,
        shared -> {
          try (Scratch scratch = Scratch.open()) {
            return nativeOpen(scratch.bytes(path), shared);
          }
        });
  }

  /** As {@link #open(Path)}, on an array, which is not copied and must stay as it is. */
  public static PackedFile wrap(byte[] packed) throws IOException {
    return wrap(packed, Codec.packer());
  }

  /** As {@link #wrap(byte[])}, with the packer's engine and shared dictionary. */
  public static PackedFile wrap(byte[] packed, Packer packer) throws IOException {
    Objects.requireNonNull(packed, "the packed data is null");
    return new PackedFile("the array", packer, shared -> nativeWrap(packed, shared));
  }

  /** What all of it unpacks to. */
  public long size() {
    return size;
  }

  /**
   * The unpacked bytes from {@code position}.
   *
   * @throws IndexOutOfBoundsException if they run past {@link #size}
   */
  public byte[] read(long position, int length) throws IOException {
    Objects.checkFromIndexSize(position, length, size);
    byte[] bytes = new byte[length];
    read(position, bytes, 0, length);
    return bytes;
  }

  /** As {@link #read(long, int)}, into a part of an array. */
  public void read(long position, byte[] to, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(position, length, size);
    Objects.checkFromIndexSize(offset, length, to.length);
    turn.lock();
    try (Uses uses = new Uses();
        Scratch scratch = Scratch.open()) {
      long file = uses.add(handle, this);
      long piece = scratch.allocate(Math.min(length, PIECE_BYTES));
      for (int done = 0, bytes; done < length; done += bytes) {
        bytes = (int) Math.min(length - done, PIECE_BYTES - (position + done) % PIECE_BYTES);
        nativeRead(engine, file, position + done, piece, bytes);
        Memory.copyToArray(piece, to, (long) offset + done, bytes);
      }
    } catch (IOException | DamagedDataException e) {
      throw failure(name, e);
    } finally {
      turn.unlock();
    }
  }

  private static IOException failure(String name, Exception cause) {
    return new IOException(name + ": " + cause.getMessage(), cause);
  }

  /** Later reads throw {@link IllegalStateException}. Closing twice is harmless. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "PackedFile[" + name + "]";
  }

  private static native long nativeOpen(long path, long shared) throws IOException;

  private static native long nativeWrap(byte[] packed, long shared);

  private static native long nativeSize(long file);

  private static native void nativeRead(long engine, long file, long position, long to, int bytes)
      throws IOException;

  private static native void nativeClose(long file);
}
