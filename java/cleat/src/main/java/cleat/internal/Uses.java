package cleat.internal;

import cleat.Engine;
import cleat.cl.CLObject;
import cleat.mem.OffHeapArray;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Native objects that stay valid until this is closed, even if they are closed meanwhile. */
public final class Uses implements AutoCloseable {
  private final List<Handle> held = new ArrayList<>(4);

  /** The address behind a handle, which closes when {@code owner} is unreachable. */
  public long add(Handle handle, Object owner) {
    try {
      long address = handle.acquire();
      held.add(handle);
      return address;
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  /** The driver's handle. */
  public long add(CLObject object) {
    return add(CLAccess.handle(object), object);
  }

  /** The C engine; for null 0, which is the default one. */
  public long engine(@Nullable Engine engine) {
    NativeLibrary.require();
    return engine == null ? 0 : add(EngineAccess.handle(engine), engine);
  }

  /** The address of an array that native code reads. */
  public long read(OffHeapArray array) {
    Span span = Span.of(array);
    long address = span.acquire();
    held.add(span.region().uses);
    return address;
  }

  /** The address of an array that native code writes. */
  public long write(OffHeapArray array) {
    Span.of(array).region().checkWritable();
    return read(array);
  }

  /** A handle for an object that needs all that this holds, and releases it when it is freed. */
  public Handle passTo(long address, String what, LongConsumer free) {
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
