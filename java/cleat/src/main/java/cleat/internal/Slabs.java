package cleat.internal;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/**
 * Ranges of up to 1 MiB, cut from a few large mappings, because a process may have only some 65,000
 * mappings. A free range holds no pages, so slabs are never unmapped.
 */
final class Slabs {
  static final long MAX_RANGE_BYTES = 1 << 20;

  private static final long SLAB_BYTES = 32 << 20;
  private static final Map<Long, ArrayDeque<Long>> FREE_BY_SIZE = new HashMap<>();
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
      return free.pop();
    }
    if (end - next < rangeBytes) {
      long slab = Mappings.map(SLAB_BYTES, false);
      if (slab < 0) {
        return slab;
      }
      next = slab;
      end = slab + SLAB_BYTES;
    }
    next += rangeBytes;
    return next - rangeBytes;
  }

  /** Clears the range, since a view may have written to it after its array closed. */
  static void put(long address, long rangeBytes) {
    Mappings.clear(address, rangeBytes);
    synchronized (Slabs.class) {
      FREE_BY_SIZE.computeIfAbsent(rangeBytes, size -> new ArrayDeque<>()).push(address);
    }
  }
}
