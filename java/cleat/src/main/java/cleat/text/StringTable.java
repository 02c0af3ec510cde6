package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.cl.CLBuffer;
import cleat.cl.CLContext;
import cleat.internal.CLAccess;
import cleat.internal.FileNames;
import cleat.internal.Handle;
import cleat.internal.NativeLibrary;
import cleat.internal.Uses;
import cleat.internal.opencl.OpenCL;
import cleat.mem.ByteArray;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import cleat.mem.OffHeapArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A list of strings in a form that can travel to a device: all the bytes in one off-heap block, and
 * offsets into it, as Apache Arrow lays them out. Strings may be empty, and may hold NULs. A table
 * never changes, so threads may share it.
 */
public final class StringTable implements AutoCloseable {
  /** A table's two arrays. */
  private record Column(ByteArray bytes, OffHeapArray offsets) {
    /** Checks the offsets, and makes a C table on the arrays. */
    long wrap() {
      try (Uses uses = new Uses()) {
        long text = uses.read(bytes);
        long starts = uses.read(offsets);
        boolean wide = offsets instanceof LongArray;
        // Arrow lets an empty column have no offsets at all, and then C must not read the first.
        return offsets.length() == 0
            ? nativeWrap(text, bytes.length(), 0, wide, 0)
            : nativeWrap(text, bytes.length(), starts, wide, offsets.length() - 1);
      }
    }
  }

  private final Handle handle;
  private final long size;

  /** The caller's arrays, if the table wraps them. They may be closed or changed at any time. */
  private final @Nullable Column borrowed;

  private StringTable(long table, LongConsumer free, @Nullable Column borrowed) {
    this.size = nativeCount(table);
    this.borrowed = borrowed;
    this.handle = new Handle(table, "the string table", free).closeWith(this);
  }

  /**
   * A table of the strings in UTF-8.
   *
   * @throws IllegalArgumentException if one holds half of a surrogate pair, which UTF-8 cannot
   */
  public static StringTable of(List<String> strings) {
    return pack(strings, StringPacker::add);
  }

  /** A table of copies of the byte strings. */
  public static StringTable ofBytes(List<byte[]> strings) {
    return pack(strings, StringPacker::add);
  }

  private static <T> StringTable pack(List<T> strings, BiConsumer<StringPacker, T> add) {
    try (StringPacker packer = new StringPacker(strings.size())) {
      int index = 0;
      for (T string : strings) {
        if (string == null) {
          throw new NullPointerException("string " + index + " of the list is null");
        }
        add.accept(packer, string);
        index++;
      }
      return packer.finish();
    }
  }

  /**
   * A table of a file's lines, without their LF or CRLF. The last line needs no ending, a blank
   * line is an empty string, and a UTF-8 byte order mark at the start is dropped.
   */
  public static StringTable lines(Path file) throws IOException {
    byte[] name = FileNames.ofReadable(file);
    NativeLibrary.require();
    try {
      return owning(nativeReadLines(name));
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * A table on the caller's arrays, such as those of an Arrow {@code utf8} or {@code binary}
   * column, without a copy. String i is the bytes from {@code offsets[i]} up to {@code offsets[i +
   * 1]}. The arrays must stay open and as they are; closing the table does not close them.
   *
   * @throws IllegalArgumentException if an offset is negative, decreases or runs past the bytes
   */
  public static StringTable wrap(ByteArray bytes, IntArray offsets) {
    return borrowing(new Column(bytes, offsets));
  }

  /** As {@link #wrap(ByteArray, IntArray)}, with the offsets of Arrow's large types. */
  public static StringTable wrap(ByteArray bytes, LongArray offsets) {
    return borrowing(new Column(bytes, offsets));
  }

  private static StringTable borrowing(Column column) {
    return new StringTable(column.wrap(), StringTable::nativeClose, column);
  }

  static StringTable owning(long table) {
    return new StringTable(table, StringTable::nativeClose, null);
  }

  static StringTable owning(ByteArray bytes, LongArray offsets) {
    LongConsumer free =
        address -> {
          nativeClose(address);
          bytes.close();
          offsets.close();
        };
    return new StringTable(new Column(bytes, offsets).wrap(), free, null);
  }

  /** The number of strings. */
  public long size() {
    return size;
  }

  /** A string, decoded from UTF-8. */
  public String get(long index) {
    return new String(getBytes(index), UTF_8);
  }

  /** A copy of a string's bytes. */
  public byte[] getBytes(long index) {
    try (Uses uses = new Uses()) {
      byte[] bytes = nativeBytes(useUnchecked(uses), Objects.checkIndex(index, size));
      if (bytes == null) {
        throw new IllegalStateException(
            "string " + index + " is too long for a byte[], or its offsets have been changed");
      }
      return bytes;
    }
  }

  /**
   * Copies the table to a new buffer, which is ready for any queue of the context. A kernel takes
   * it as one argument, {@code global const cleat_strings *}, from {@code <cleat/strings.h>}.
   */
  public CLBuffer upload(CLContext context) {
    try (Uses uses = new Uses()) {
      uses.add(context);
      long buffer = nativeUpload(CLAccess.engine(context), use(uses));
      try {
        return context.adoptBuffer(buffer);
      } finally {
        OpenCL.clReleaseMemObject(buffer);
      }
    }
  }

  /** The C table. Borrowed offsets are checked again. */
  long use(Uses uses) {
    long table = useUnchecked(uses);
    if (borrowed != null) {
      nativeClose(borrowed.wrap());
    }
    return table;
  }

  private long useUnchecked(Uses uses) {
    long table = uses.add(handle, this);
    if (borrowed != null) {
      uses.read(borrowed.bytes);
      uses.read(borrowed.offsets);
    }
    return table;
  }

  /** Later calls throw {@link IllegalStateException}. Closing twice is harmless. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "StringTable[" + size + "]";
  }

  private static native long nativeWrap(
      long bytes, long byteCount, long offsets, boolean wide, long count);

  private static native long nativeReadLines(byte[] path);

  private static native long nativeUpload(long engine, long table);

  private static native void nativeClose(long table);

  private static native long nativeCount(long table);

  private static native byte @Nullable [] nativeBytes(long table, long index);
}
