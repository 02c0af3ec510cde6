package org.jocl;

import cleat.internal.opencl.Memory;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Native memory for large copies of arrays. Touching fresh pages takes several times as long as the
 * copy, so the last block is kept for the next call, until a collection finds it idle.
 */
@NullMarked
final class Staging {
  /** Below this, {@code malloc} reuses pages by itself. */
  static final long MIN_BYTES = 64 << 10;

  private static final long MAX_KEPT_BYTES = 1L << 30;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final AtomicReference<@Nullable WeakReference<Block>> SPARE =
      new AtomicReference<>();

  static final class Block {
    final long address;
    private final long bytes;
    private final Cleaner.Cleanable memory;

    private Block(long bytes) {
      long start = Memory.allocate(bytes);
      this.address = start;
      this.bytes = bytes;
      this.memory = CLEANER.register(this, () -> Memory.free(start));
    }
  }

  private Staging() {}

  static Block take(long bytes) {
    Block spare = swap(null);
    if (spare != null && spare.bytes >= bytes) {
      return spare;
    }
    free(spare);
    return new Block(bytes);
  }

  static void giveBack(Block block) {
    free(block.bytes > MAX_KEPT_BYTES ? block : swap(new WeakReference<>(block)));
  }

  private static @Nullable Block swap(@Nullable WeakReference<Block> next) {
    WeakReference<Block> last = SPARE.getAndSet(next);
    return last == null ? null : last.get();
  }

  private static void free(@Nullable Block block) {
    if (block != null) {
      block.memory.clean();
    }
  }
}
