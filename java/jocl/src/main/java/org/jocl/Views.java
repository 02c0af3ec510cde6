package org.jocl;

import cleat.internal.opencl.Memory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** The buffers that a program has been given over one object's memory. Not thread-safe. */
@NullMarked
final class Views {
  private static final int MIN_PRUNED = 64;

  private final List<WeakReference<ByteBuffer>> given = new ArrayList<>();
  private int pruneAt = MIN_PRUNED;

  /** Big-endian, as JOCL's are. */
  ByteBuffer open(long address, int bytes) {
    if (given.size() >= pruneAt) {
      given.removeIf(view -> view.refersTo(null));
      pruneAt = MIN_PRUNED + 2 * given.size();
    }
    ByteBuffer view = Memory.view(address, bytes).order(ByteOrder.BIG_ENDIAN);
    given.add(new WeakReference<>(view));
    return view;
  }

  /** The memory is going, and a limit of 0 is as near as a buffer comes to being closed. */
  void revoke() {
    for (WeakReference<ByteBuffer> reference : given) {
      ByteBuffer view = reference.get();
      if (view != null) {
        view.limit(0);
      }
    }
    given.clear();
  }
}
