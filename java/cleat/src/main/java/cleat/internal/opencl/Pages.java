package cleat.internal.opencl;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Who has which {@link Scratch}. A platform thread owns one. Virtual threads, of which there may be
 * millions, borrow from a fixed number for each scope, and do without a page when all are out.
 */
final class Pages {
  static final int MAX_SHARED = Math.max(16, 2 * Runtime.getRuntime().availableProcessors());

  private static final MethodHandle IS_VIRTUAL = findIsVirtual();

  // A thread that held its Scratch strongly would keep this class loader alive.
  private static final ThreadLocal<WeakReference<Scratch>> OWN = new ThreadLocal<>();
  private static final Map<Thread, Scratch> OWNED = new WeakHashMap<>();

  private static final AtomicReferenceArray<Scratch> IDLE = new AtomicReferenceArray<>(MAX_SHARED);
  private static final AtomicInteger SHARED = new AtomicInteger();

  private Pages() {}

  static Scratch take() {
    if (onVirtualThread()) {
      return borrow();
    }
    WeakReference<Scratch> own = OWN.get();
    Scratch scratch = own == null ? null : own.get();
    return scratch != null ? scratch : assign();
  }

  private static Scratch assign() {
    Scratch scratch;
    synchronized (OWNED) {
      // Some pools wipe their threads' locals between tasks.
      scratch = OWNED.computeIfAbsent(Thread.currentThread(), thread -> new Scratch(true, false));
    }
    OWN.set(new WeakReference<>(scratch));
    return scratch;
  }

  private static Scratch borrow() {
    int start = firstSlot();
    for (int i = 0; i < MAX_SHARED; i++) {
      int slot = (start + i) % MAX_SHARED;
      Scratch idle = IDLE.get(slot);
      if (idle != null && IDLE.compareAndSet(slot, idle, null)) {
        return idle;
      }
    }
    boolean mayAdd = SHARED.getAndUpdate(count -> Math.min(count + 1, MAX_SHARED)) < MAX_SHARED;
    return new Scratch(mayAdd, mayAdd);
  }

  /** There are as many slots as shared pages, so one is free. */
  static void giveBack(Scratch scratch) {
    int slot = firstSlot();
    while (!IDLE.compareAndSet(slot, null, scratch)) {
      slot = (slot + 1) % MAX_SHARED;
    }
  }

  private static int firstSlot() {
    return (System.identityHashCode(Thread.currentThread()) >>> 1) % MAX_SHARED;
  }

  private static boolean onVirtualThread() {
    try {
      return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
    } catch (Throwable e) {
      throw new LinkageError("Thread.isVirtual failed", e);
    }
  }

  private static MethodHandle findIsVirtual() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
    } catch (ReflectiveOperationException beforeJdk19) {
      return MethodHandles.dropArguments(
          MethodHandles.constant(boolean.class, false), 0, Thread.class);
    }
  }
}
