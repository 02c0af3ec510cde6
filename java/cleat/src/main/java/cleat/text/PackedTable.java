package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.internal.Handle;
import cleat.internal.Uses;
import cleat.internal.opencl.Scratch;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * A list of strings, packed off the heap so that each unpacks alone. A table never changes, so
 * threads may share it.
 */
public final class PackedTable implements AutoCloseable {
  /** A row that fits is unpacked once, on the thread's scratch page. */
  private static final int SHORT_ROW_BYTES = 1024;

  private final Handle handle;
  private final long size;

  PackedTable(long table) {
    size = NativeCodec.rowCount(table);
    handle = new Handle(table, "the packed table", NativeCodec::freeTable).closeWith(this);
  }

  /** Packs the rows, which may then be closed, with a dictionary that is trained on them. */
  public static PackedTable of(StringTable rows) {
    return Codec.packer().pack(rows);
  }

  /**
   * The table that {@link #save} or the C library wrote.
   *
   * @throws DamagedDataException if the bytes are damaged, or from a later release
   */
  public static PackedTable load(byte[] saved) {
    return new PackedTable(NativeBytes.loaded(saved, NativeCodec::loadTable));
  }

  /** The rows and their dictionary, in about as many bytes as they take in memory. */
  public byte[] save() {
    try (Uses uses = new Uses()) {
      long table = uses.add(handle, this);
      return NativeBytes.saved(
          "the saved table", (to, room) -> NativeCodec.saveTable(table, to, room));
    }
  }

  /** The number of rows. */
  public long size() {
    return size;
  }

  /** A row, decoded from UTF-8. */
  public String get(long index) {
    return new String(getBytes(index), UTF_8);
  }

  /** A row's bytes. */
  public byte[] getBytes(long index) {
    long table = handle.acquire();
    try (Scratch scratch = Scratch.open()) {
      long row = scratch.allocate(SHORT_ROW_BYTES);
      long length =
          NativeCodec.unpackRow(table, Objects.checkIndex(index, size), row, SHORT_ROW_BYTES);
      return length <= SHORT_ROW_BYTES
          ? scratch.getBytes(row, (int) length)
          : NativeBytes.saved(
              "row " + index, (to, room) -> NativeCodec.unpackRow(table, index, to, room));
    } finally {
      handle.release();
      Reference.reachabilityFence(this);
    }
  }

  /** All the rows, as a new table for the caller to close. */
  public StringTable unpack() {
    try (Uses uses = new Uses()) {
      return StringTable.owning(NativeCodec.unpackTable(uses.add(handle, this)));
    }
  }

  /** Later calls throw {@link IllegalStateException}. Closing twice is harmless. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "PackedTable[" + size + "]";
  }
}
