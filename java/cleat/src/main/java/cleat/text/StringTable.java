package cleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.cl.CLBuffer;
import cleat.cl.CLContext;
import cleat.internal.CLAccess;
import cleat.internal.FileNames;
import cleat.internal.Handle;
import cleat.internal.NativeLibrary;
import cleat.internal.Span;
import cleat.internal.opencl.OpenCL;
import cleat.mem.ByteArray;
import cleat.mem.IntArray;
import cleat.mem.LongArray;
import cleat.mem.OffHeapArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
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
  private record Column(Span bytes, Span offsets, boolean wide, long count) {
    Column(ByteArray bytes, OffHeapArray offsets) {
      this(
          Span.of(bytes),
          Span.of(offsets),
          offsets instanceof LongArray,
          Math.max(0, offsets.length() - 1));
    }

    /**
     * Holds the arrays until {@link #release}. To {@code check} the offsets is to make a C table on
     * them, which is returned; otherwise the result is 0.
     */
    long acquire(boolean check) {
      long text = bytes.acquire();
      try {
        long starts = offsets.acquire();
        try {
          return check ? nativeWrap(text, bytes.bytes(), starts, wide, count) : 0;
        } catch (RuntimeException e) {
          offsets.release();
          throw e;
        }
      } catch (RuntimeException e) {
        bytes.release();
        throw e;
      }
    }

    void release() {
      offsets.release();
      bytes.release();
    }
  }

  private final Handle handle;
  private final Cleaner.Cleanable closer;
  private final long size;

  /** The caller's arrays, if the table wraps them. They may be closed or changed at any time. */
  private final @Nullable Column borrowed;

  private StringTable(long table, LongConsumer free, @Nullable Column borrowed) {
    this.size = nativeCount(table);
    this.borrowed = borrowed;
    this.handle = new Handle(table, "the string table", free);
    this.closer = handle.closeWith(this);
  }

  /** A table of the strings in UTF-8, as {@link String#getBytes} encodes them. */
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
    long table = column.acquire(true);
    column.release();
    return new StringTable(table, StringTable::nativeClose, column);
  }

  static StringTable owning(long table) {
    return new StringTable(table, StringTable::nativeClose, null);
  }

  static StringTable owning(ByteArray bytes, LongArray offsets) {
    Column column = new Column(bytes, offsets);
    long table = column.acquire(true);
    column.release();
    LongConsumer free =
        address -> {
          nativeClose(address);
          bytes.close();
          offsets.close();
        };
    return new StringTable(table, free, null);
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
    long table = hold(false);
    try {
      byte[] bytes = nativeBytes(table, Objects.checkIndex(index, size));
      if (bytes == null) {
        throw new IllegalStateException(
            "string " + index + " is too long for a byte[], or its offsets have been changed");
      }
      return bytes;
    } finally {
      release();
    }
  }

  /**
   * Copies the table to a new buffer, which is ready for any queue of the context. A kernel takes
   * it as one argument, {@code global const cleat_strings *}, from {@code <cleat/strings.h>}.
   */
  public CLBuffer upload(CLContext context) {
    Handle uses = CLAccess.handle(context);
    uses.acquire();
    try {
      long buffer = copyTo(CLAccess.engine(context));
      try {
        return context.adoptBuffer(buffer);
      } finally {
        OpenCL.clReleaseMemObject(buffer);
      }
    } finally {
      uses.release();
    }
  }

  private long copyTo(long engine) {
    long table = acquire();
    try {
      return nativeUpload(engine, table);
    } finally {
      release();
    }
  }

  /** The C table, valid until {@link #release}. Borrowed offsets are checked again. */
  long acquire() {
    return hold(true);
  }

  private long hold(boolean check) {
    long table = handle.acquire();
    if (borrowed != null) {
      try {
        nativeClose(borrowed.acquire(check));
      } catch (RuntimeException e) {
        handle.release();
        throw e;
      }
    }
    return table;
  }

  void release() {
    try {
      if (borrowed != null) {
        borrowed.release();
      }
      handle.release();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Later calls throw {@link IllegalStateException}. Closing twice is harmless. */
  @Override
  public void close() {
    handle.close();
    closer.clean();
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
