package cleat.internal;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An address range that ends in two steps. {@link #vacate} gives its pages back, and leaves it safe
 * to read and write. The range itself is reclaimed once no buffer on it is reachable. So a thread
 * that has not yet seen a close, or an NIO view that cannot see it, meets nobody else's memory.
 */
final class Lease {
  /** Open memory, which may never be closed. The JDK too measures direct buffers by the heap. */
  private static final Pressure OPEN =
      new Pressure(Math.max(1L << 30, Runtime.getRuntime().maxMemory()));

  /** Vacated ranges, each weighed by what it still holds; see {@link #weigh}. */
  private static final Pressure VACATED = new Pressure(512L << 20);

  private static final Cleaner CLEANER = Cleaner.create();

  /** A page table takes this fraction of what it maps. */
  private static final int PAGE_TABLE_RATIO = 512;

  final long address;
  private final long openBytes;
  private final long vacatedWeight;
  private final Runnable vacate;
  private final Runnable reclaim;
  private final AtomicInteger windows = new AtomicInteger();
  private volatile boolean vacated;

  /** Neither action may refer to a buffer on the range. */
  Lease(long address, long openBytes, long vacatedWeight, Runnable vacate, Runnable reclaim) {
    this.address = address;
    this.openBytes = openBytes;
    this.vacatedWeight = vacatedWeight;
    this.vacate = vacate;
    this.reclaim = reclaim;
    OPEN.add(openBytes);
  }

  /** A range of shared pages holds its page tables, and its objects on the Java heap. */
  static long weigh(long bytes) {
    return (4 << 10) + bytes / PAGE_TABLE_RATIO + weighAddresses(bytes);
  }

  /**
   * A mapping holds addresses, and one of a process's 65,530 entries. At this weight fewer than
   * 8,192 of them wait, with 2 TiB between them.
   */
  static long weighMapping(long bytes) {
    return (64 << 10) + bytes / 4096 + weighAddresses(bytes);
  }

  /** With 32 bits, addresses are as scarce as memory. */
  static long weighAddresses(long bytes) {
    return Platform.IS_32_BIT ? bytes : 0;
  }

  /** Every allocation calls this first. */
  static void makeRoom() {
    NativeLibrary.require();
    VACATED.relieve();
    OPEN.relieve();
  }

  /** A buffer that keeps the range from being reclaimed. The caller holds any earlier one. */
  ByteBuffer window(long offset, int bytes) {
    ByteBuffer window = Mappings.window(address + offset, bytes);
    windows.incrementAndGet();
    CLEANER.register(window, this::forgetWindow);
    return window;
  }

  /** Called at most once, while a window is reachable. */
  void vacate() {
    vacate.run();
    vacated = true;
    OPEN.add(-openBytes);
    VACATED.add(vacatedWeight);
  }

  private void forgetWindow() {
    if (windows.decrementAndGet() == 0) {
      reclaim.run();
      if (vacated) {
        VACATED.collected(vacatedWeight);
      } else {
        OPEN.collected(openBytes);
      }
    }
  }
}
