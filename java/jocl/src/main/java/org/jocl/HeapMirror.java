package org.jocl;

import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Scratch;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * {@code CL_MEM_USE_HOST_PTR} for an array, which the collector may move. The driver uses a native
 * twin. A third copy remembers what both last held, so a merge can tell which of them has changed.
 *
 * <p>OpenCL promises that the two agree around a mapping. On a device that shares the host's
 * memory, programs also count on it around every command, so there they are merged then too.
 */
@NullMarked
final class HeapMirror {
  private static final int PIECE_BYTES = 16 << 10;

  /** Those that a pending command may change. */
  private static final Set<HeapMirror> BUSY = ConcurrentHashMap.newKeySet();

  private static volatile boolean everUsed;

  private final Object array;
  private final long offset;
  private final long bytes;
  private final boolean sharesMemory;

  /** The twin, and straight after it the last agreed contents. */
  final long twin;

  /** A wait proves nothing about other queues, nor about what other threads enqueue meanwhile. */
  private record Source(long queue, Thread thread) {
    Source(long queue) {
      this(queue, Thread.currentThread());
    }
  }

  // Guarded by this.

  /** Where the pending commands come from; null if from several places. */
  private @Nullable Source source;

  private boolean freed;

  HeapMirror(Object array, long offset, long bytes, boolean sharesMemory) {
    this.array = array;
    this.offset = offset;
    this.bytes = bytes;
    this.sharesMemory = sharesMemory;

    twin = Memory.allocate(2 * bytes);
    Memory.copyFromArray(array, offset, twin, bytes);
    Memory.copy(twin, twin + bytes, bytes);
  }

  void beforeCommand(long queue) {
    if (sharesMemory) {
      beforeMapping(queue);
    }
  }

  /** For a map or an unmap. */
  synchronized void beforeMapping(long queue) {
    merge();
    everUsed = true;
    Source latest = new Source(queue);
    source = BUSY.add(this) || latest.equals(source) ? latest : null;
  }

  /**
   * Brings what commands have written into the arrays. {@code queue} is the one whose last command
   * has ended, or 0; what only it was using needs no more merges.
   */
  static void afterWait(long queue) {
    if (everUsed && !BUSY.isEmpty()) {
      long empty = queue != 0 && Queries.isInOrder(queue) ? queue : 0;
      BUSY.forEach(mirror -> mirror.catchUp(empty));
    }
  }

  private synchronized void catchUp(long emptyQueue) {
    merge();
    if (new Source(emptyQueue).equals(source)) {
      BUSY.remove(this);
    }
  }

  /** The driver is done with the twin. */
  synchronized void free() {
    if (BUSY.remove(this)) {
      merge();
    }
    freed = true;
    Memory.free(twin);
  }

  private synchronized void merge() {
    if (freed) {
      return;
    }
    try (Scratch scratch = Scratch.open()) {
      long piece = scratch.allocate(PIECE_BYTES);
      for (long at = 0; at < bytes; at += PIECE_BYTES) {
        mergePiece(at, (int) Math.min(PIECE_BYTES, bytes - at), piece);
      }
    }
  }

  /** Where both have changed, the device wins. A kernel may be writing the twin meanwhile. */
  private void mergePiece(long at, int length, long piece) {
    Memory.copyFromArray(array, offset + at, piece, length);
    ByteBuffer host = Memory.view(piece, length);
    ByteBuffer device = Memory.view(twin + at, length);
    ByteBuffer agreed = Memory.view(twin + bytes + at, length);
    int changed = host.mismatch(agreed);
    for (int i = changed; changed >= 0 && i < length; i++) {
      if (host.get(i) != agreed.get(i) && device.get(i) == agreed.get(i)) {
        device.put(i, host.get(i));
      }
    }
    if (changed >= 0 || device.mismatch(agreed) >= 0) {
      agreed.put(0, device, 0, length);
      update(host, agreed, at);
    }
  }

  /** Spares the bytes before the first change and after the last, which the host may be writing. */
  private void update(ByteBuffer host, ByteBuffer agreed, long at) {
    int start = host.mismatch(agreed);
    if (start >= 0) {
      int end = host.capacity();
      while (host.get(end - 1) == agreed.get(end - 1)) {
        end--;
      }
      Memory.copyToArray(twin + bytes + at + start, array, offset + at + start, end - start);
    }
  }
}
