package cleat.text;

import cleat.internal.Handle;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Native objects that stay valid until this is closed, even if they are closed meanwhile. */
final class Uses implements AutoCloseable {
  private final List<Handle> held = new ArrayList<>(4);

  /** The address behind a handle, which closes when {@code owner} is unreachable. */
  long add(Handle handle, Object owner) {
    try {
      long address = handle.acquire();
      held.add(handle);
      return address;
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  /** A handle for an object that needs all that this holds, and releases it when it is freed. */
  Handle passTo(long address, String what, LongConsumer free) {
    Uses passed = new Uses();
    passed.held.addAll(held);
    held.clear();
    return new Handle(
        address,
        what,
        freed -> {
          free.accept(freed);
          passed.close();
        });
  }

  @Override
  public void close() {
    while (!held.isEmpty()) {
      held.remove(held.size() - 1).release();
    }
  }
}
