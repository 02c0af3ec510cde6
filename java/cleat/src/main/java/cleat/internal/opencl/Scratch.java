package cleat.internal.opencl;

import cleat.internal.CStrings;
import cleat.internal.Platform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Native memory for the arguments of one call. What fits lies on the thread's own page, which Java
 * reads and writes without a native call; the rest spills to {@code malloc}. Scopes nest.
 *
 * <pre>
 * try (Scratch scratch = Scratch.open()) {
 *   long status = scratch.allocate(4);
 *   ...
 *   return scratch.getInt(status);
 * }
 * </pre>
 */
public final class Scratch implements AutoCloseable {
  static final int PAGE_BYTES = 4096;
  private static final int ALIGNMENT = 16;
  private static final ByteBuffer NO_PAGE = ByteBuffer.allocate(0);
  private static final long[] NO_SPILLS = {};

  private static volatile boolean pageEnabled = true;

  private final ByteBuffer page;
  private final long base;
  private final int capacity;
  private final boolean borrowed;
  private int used;
  private long[] spills = NO_SPILLS;
  private int spillCount;

  /** {@code used} and {@code spillCount} at the start of each open scope. */
  private int[] marks = new int[8];

  private int depth;

  /** A {@code borrowed} one goes back to {@link Pages} when its last scope closes. */
  Scratch(boolean paged, boolean borrowed) {
    this.borrowed = borrowed;
    page =
        paged
            ? ByteBuffer.allocateDirect(PAGE_BYTES + ALIGNMENT)
                .alignedSlice(ALIGNMENT)
                .order(ByteOrder.nativeOrder())
            : NO_PAGE;
    base = paged ? Memory.address(page) : 0;
    capacity = paged ? PAGE_BYTES : 0;
  }

  /** Opens a scope, for this thread alone. */
  public static Scratch open() {
    Scratch scratch = Pages.take();
    if (scratch.depth == scratch.marks.length) {
      scratch.marks = Arrays.copyOf(scratch.marks, 2 * scratch.depth);
    }
    scratch.marks[scratch.depth++] = scratch.used;
    scratch.marks[scratch.depth++] = scratch.spillCount;
    return scratch;
  }

  /** With the page off, everything spills. */
  public static void setPageEnabled(boolean enabled) {
    pageEnabled = enabled;
  }

  /** Uninitialised memory, aligned to 16 bytes, until this scope closes. */
  public long allocate(long bytes) {
    if (bytes > 0 && bytes <= capacity - used && pageEnabled) {
      long address = base + used;
      used += ((int) bytes + ALIGNMENT - 1) & -ALIGNMENT;
      return address;
    }
    return spill(bytes);
  }

  private long spill(long bytes) {
    if (spillCount == spills.length) {
      spills = Arrays.copyOf(spills, 2 * spillCount + 4);
    }
    long address = Memory.allocate(bytes);
    spills[spillCount++] = address;
    return address;
  }

  boolean onPage(long address) {
    return address >= base && address < base + capacity;
  }

  public int getInt(long address) {
    return onPage(address) ? page.getInt((int) (address - base)) : Memory.getInt(address);
  }

  public long getLong(long address) {
    return onPage(address) ? page.getLong((int) (address - base)) : Memory.getLong(address);
  }

  public void putInt(long address, int value) {
    if (onPage(address)) {
      page.putInt((int) (address - base), value);
    } else {
      Memory.putInt(address, value);
    }
  }

  public void putLong(long address, long value) {
    if (onPage(address)) {
      page.putLong((int) (address - base), value);
    } else {
      Memory.putLong(address, value);
    }
  }

  /** A word is a pointer or a {@code size_t}. */
  public long getWord(long address) {
    return Platform.IS_32_BIT ? Integer.toUnsignedLong(getInt(address)) : getLong(address);
  }

  /** A size that no word holds becomes the largest, so that a driver refuses it. */
  public void putWord(long address, long value) {
    if (Platform.IS_32_BIT) {
      putInt(address, value >>> Integer.SIZE == 0 ? (int) value : -1);
    } else {
      putLong(address, value);
    }
  }

  /**
   * The address of a copy of one word, in 64 bits on any platform. So {@code word(0)} is room for
   * any number that a driver returns, and {@link #getLong} reads it.
   */
  public long word(long value) {
    long address = allocate(Long.BYTES);
    putLong(address, value);
    return address;
  }

  /** The address of a copy of three words, such as an origin or a region. */
  public long words(long x, long y, long z) {
    long address = allocate(3L * Platform.WORD_BYTES);
    putWord(address, x);
    putWord(address + Platform.WORD_BYTES, y);
    putWord(address + 2L * Platform.WORD_BYTES, z);
    return address;
  }

  /** The address of a copy; 0 for an empty array. */
  public long words(long[] values) {
    long address = values.length == 0 ? 0 : allocate((long) values.length * Platform.WORD_BYTES);
    for (int i = 0; i < values.length; i++) {
      putWord(address + (long) i * Platform.WORD_BYTES, values[i]);
    }
    return address;
  }

  public long[] getWords(long address, int count) {
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = getWord(address + (long) i * Platform.WORD_BYTES);
    }
    return values;
  }

  /** The address of a copy with 64 bits for each value. */
  public long longs(long[] values) {
    long address = allocate((long) values.length * Long.BYTES);
    for (int i = 0; i < values.length; i++) {
      putLong(address + (long) i * Long.BYTES, values[i]);
    }
    return address;
  }

  /** The address of a copy. */
  public long bytes(byte[] values) {
    long address = allocate(values.length);
    if (onPage(address)) {
      page.put((int) (address - base), values);
    } else {
      Memory.copyFromArray(values, 0, address, values.length);
    }
    return address;
  }

  public byte[] getBytes(long address, int count) {
    byte[] values = new byte[count];
    if (onPage(address)) {
      page.get((int) (address - base), values);
    } else {
      Memory.copyToArray(address, values, 0, count);
    }
    return values;
  }

  /** The address of a C string. {@code what} names it in the error for a NUL within it. */
  public long text(String text, String what) {
    return bytes(CStrings.encode(text, what));
  }

  /** Frees what the innermost scope allocated. */
  @Override
  public void close() {
    for (int kept = marks[--depth]; spillCount > kept; ) {
      Memory.free(spills[--spillCount]);
    }
    used = marks[--depth];
    if (borrowed) {
      Pages.giveBack(this);
    }
  }
}
