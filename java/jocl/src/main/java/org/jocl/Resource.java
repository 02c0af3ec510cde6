package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Core;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Shortcuts;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * One life of a driver's object, which all its handles share. An object that gets the same address
 * later is another Resource, so a stale handle never reaches it.
 *
 * <p>The program's references go to the driver one for one, except that the last release waits for
 * all other uses: running calls, pending callbacks, and objects that named this one in a query.
 */
@NullMarked
final class Resource {
  private static final VarHandle USES;

  static {
    try {
      USES = MethodHandles.lookup().findVarHandle(Resource.class, "uses", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  final Kind kind;
  final long address;

  /** A platform or a root device, which is not counted. */
  private final boolean permanent;

  /** The program's references count as one. Once this is 0 it stays 0. */
  @SuppressWarnings("UnusedVariable") // USES reads it.
  private int uses = 1;

  // Guarded by this, until the last use has ended.
  private int references;
  private boolean releaseOwed;
  private long engine;
  private @Nullable List<Resource> held;
  private @Nullable Runnable atEnd;
  private @Nullable Views views;
  private @Nullable KernelArguments arguments;

  /** For a memory object that uses a heap array as its storage. */
  @Nullable HeapMirror mirror;

  volatile boolean hasDestructor;

  private final @Nullable QueueClaim claim;

  /** Its driver's table of functions, once read. Every thread reads the same. */
  private long driver;

  /** For a queue, once asked. Every thread finds the same. */
  private @Nullable Boolean checksWaitsLate;

  private Resource(Kind kind, long address, int references, boolean permanent) {
    this.kind = kind;
    this.address = address;
    this.references = references;
    this.permanent = permanent;
    claim = kind == Kind.QUEUE ? new QueueClaim() : null;
  }

  private Resource remembered() {
    kind.remember(this);
    return this;
  }

  /** A new object, to which the program has one reference. */
  static Resource created(Kind kind, long address) {
    return new Resource(kind, address, 1, false).remembered();
  }

  /** A reference of this layer's own, with one use. The {@link #drop} of that releases it. */
  static Resource own(Kind kind, long address) {
    Resource resource = new Resource(kind, address, 0, false);
    resource.releaseOwed = true;
    return resource;
  }

  /** An object that is known to be alive, with one use that the caller must {@link #drop}. */
  static Resource borrow(Kind kind, long address) {
    Resource known = kind.find(address);
    if (known != null && known.acquire()) {
      return known;
    }
    boolean permanent = kind == Kind.PLATFORM || (kind == Kind.DEVICE && isRootDevice(address));
    return new Resource(kind, address, 0, permanent).remembered();
  }

  private static boolean isRootDevice(long device) {
    long parent = Queries.word(Shortcuts.DEVICE, device, CL_DEVICE_PARENT_DEVICE);
    return parent == 0 || parent == device;
  }

  /** What a handle stands for, alive or not. A null handle fails with {@code status}. */
  static Resource of(@Nullable NativePointerObject handle, Kind kind, int status) {
    if (handle == null || handle.nativePointer == 0) {
      throw Failure.of(status);
    }
    Resource resource = handle.resource;
    if (resource == null || resource.address != handle.nativePointer) {
      // A library built on JOCL has filled in the handle by itself.
      resource = kind.find(handle.nativePointer);
      handle.resource =
          resource = resource != null ? resource : created(kind, handle.nativePointer);
    }
    return resource;
  }

  Failure released(int status) {
    return Failure.because(
        status, kind.noun + " 0x" + Long.toHexString(address) + " has been released");
  }

  /** A driver would take another's object for one of its own. Both must be alive. */
  void requireSameDriver(Resource other) {
    // The handles of a system's only platform, as on macOS, need not start with a table.
    if (kind != Kind.SVM
        && other.kind != Kind.SVM
        && driver() != other.driver()
        && Queries.platforms().length > 1) {
      throw Failure.because(
          other.kind == Kind.DEVICE ? CL_INVALID_DEVICE : CL_INVALID_CONTEXT,
          other.kind.noun + " 0x" + Long.toHexString(other.address) + " is of another platform");
    }
  }

  private long driver() {
    if (driver == 0) {
      long[] firstWord = {0};
      Memory.copyToArray(address, firstWord, 0, Long.BYTES);
      driver = firstWord[0];
    }
    return driver;
  }

  boolean isAlive() {
    return (int) USES.getVolatile(this) > 0;
  }

  /** Whether there is any use besides the program's references and the caller's one. */
  boolean hasOtherUses() {
    return (int) USES.getVolatile(this) > 2;
  }

  /** Starts a use, unless the object is gone. */
  boolean acquire() {
    if (permanent) {
      return true;
    }
    int seen;
    do {
      seen = (int) USES.getVolatile(this);
    } while (seen > 0 && !USES.weakCompareAndSet(this, seen, seen + 1));
    return seen > 0;
  }

  /** Ends a use. Returns the status of the release, if that was left to do. */
  int drop() {
    return permanent || (int) USES.getAndAdd(this, -1) > 1 ? CL_SUCCESS : end();
  }

  private int end() {
    kind.forget(this);
    if (kind == Kind.KERNEL) {
      // This waits for a call that has the monitor in place of a use.
      synchronized (this) {
        arguments = null;
      }
    }
    if (kind == Kind.KERNEL || kind == Kind.QUEUE) {
      Tether.untie(this);
    }
    if (views != null) {
      views.revoke();
    }
    int status = releaseOwed ? kind.release(address) : CL_SUCCESS;
    if (atEnd != null) {
      atEnd.run();
    }
    if (held != null) {
      held.forEach(Resource::drop);
    }
    return status;
  }

  /** Adds a reference of the program's. */
  synchronized int retain() {
    if (references == 0 && !acquire()) {
      throw released(kind.invalid);
    }
    int status = releaseOwed ? CL_SUCCESS : kind.retain(address);
    if (status == CL_SUCCESS && !permanent) {
      references++;
      releaseOwed = false;
    } else if (references == 0) {
      drop();
    }
    return status;
  }

  /** Gives up a reference of the program's. */
  int release() {
    if (permanent) {
      return kind.release(address);
    }
    synchronized (this) {
      if (references == 0) {
        throw released(kind.invalid);
      }
      if (--references > 0) {
        return kind.release(address);
      }
      releaseOwed = true;
    }
    return drop();
  }

  /** Takes over a use of another object, until this one ends. The caller has a use of this. */
  void hold(Resource other) {
    synchronized (this) {
      if (held == null) {
        held = new ArrayList<>();
      }
      if (!other.permanent && other != this && !held.contains(other)) {
        held.add(other);
        return;
      }
    }
    other.drop();
  }

  /** Runs after the release. The caller has a use. */
  synchronized void atEnd(Runnable action) {
    Runnable earlier = atEnd;
    atEnd =
        () -> {
          action.run();
          if (earlier != null) {
            earlier.run();
          }
        };
  }

  /** A buffer over memory that ends with this object. */
  synchronized ByteBuffer view(long start, int bytes) {
    if (views == null) {
      views = new Views();
    }
    return views.open(start, bytes);
  }

  /** For a queue. */
  QueueClaim claim() {
    return Objects.requireNonNull(claim);
  }

  /** For a queue; see {@link Call#forQueue}. */
  boolean checksWaitsLate() {
    Boolean known = checksWaitsLate;
    if (known == null) {
      checksWaitsLate = known = Queries.isOfIntelCpu(address) || Queries.isOfPocl(address);
    }
    return known;
  }

  /** For a queue: Cleat's engine on it, which is made at first need. The caller has a use. */
  synchronized long engine() {
    if (engine == 0) {
      long made = Core.wrapEngine(address);
      atEnd(() -> Core.closeEngine(made));
      engine = made;
    }
    return engine;
  }

  /** For a kernel, which then lasts for as long as the caller goes on holding its monitor. */
  KernelArguments arguments() {
    if (!isAlive()) {
      throw released(kind.invalid);
    }
    if (arguments == null) {
      arguments = new KernelArguments(address);
    }
    return arguments;
  }
}
