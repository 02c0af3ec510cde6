package cleat.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ranges of up to 1 MiB, cut from a few large mappings, because a process may have only some 65,000
 * mappings. A free range holds no pages. The slabs go with the last range that is in use, so that a
 * class loader that is dropped leaves none.
 */
final class Slabs {
  static final long MAX_RANGE_BYTES = 1 << 20;

  private static final long SLAB_BYTES = 32 << 20;
  private static final Map<Long, ArrayDeque<Long>> FREE_BY_SIZE = new HashMap<>();
  private static final List<Long> SLABS = new ArrayList<>();
  private static long rangesInUse;
  private static long next;
  private static long end;

  private Slabs() {}

  /** The size of the range that holds {@code bytes}: whole pages, and a power of two. */
  static long rangeBytes(long bytes) {
    return Long.highestOneBit(2 * Mappings.wholePages(bytes) - 1);
  }

  /** The address of a zeroed range, or a negated errno. */
  static synchronized long take(long rangeBytes) {
    ArrayDeque<Long> free = FREE_BY_SIZE.get(rangeBytes);
    if (free != null && !free.isEmpty()) {
      rangesInUse++;
      return free.pop();
    }
    if (end - next < rangeBytes) {
      long slab = Mappings.map(SLAB_BYTES, false);
      if (slab < 0) {
        return slab;
      }
      SLABS.add(slab);
      next = slab;
      end = slab + SLAB_BYTES;
    }
    rangesInUse++;
    next += rangeBytes;
    return next - rangeBytes;
  }

  /** Clears the range, since a view may have written to it after its array closed. */
  static void put(long address, long rangeBytes) {
    Mappings.clear(address, rangeBytes);
    synchronized (Slabs.class) {
      FREE_BY_SIZE.computeIfAbsent(rangeBytes, size -> new ArrayDeque<>()).push(address);
      if (--rangesInUse == 0) {
        SLABS.forEach(slab -> Mappings.unmap(slab, SLAB_BYTES));
        SLABS.clear();
        FREE_BY_SIZE.clear();
        next = end;
      }
    }
  }
}
