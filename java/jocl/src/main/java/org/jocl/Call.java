package org.jocl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * One call of a function of {@link CL}. It turns arguments into C's, refuses those that would harm
 * the process, and keeps what they name alive until it is closed.
 *
 * <p>A function converts its arguments in C's order, within the call of the driver. So the first
 * bad one decides the error, and {@link #eventOut} comes last, when all else is known.
 */
@NullMarked
final class Call implements AutoCloseable {
  private static final Resource[] NONE = {};

  private @Nullable Scratch scratch;

  // Most calls use no more than two objects.
  private @Nullable Resource first;
  private @Nullable Resource second;
  private Resource[] more = NONE;
  private int moreCount;

  private Staging.@Nullable Block staging;

  /** Memory off the heap that the driver uses in place. */
  private @Nullable List<Pointer> lent;

  /** The token of the command's function, until the driver has taken the command. */
  private long function;

  private @Nullable Resource target;
  private long queue;
  private long waitList;
  private int waitCount;
  private boolean blocking;
  private boolean mayReturnEarly;
  private boolean watched;
  private boolean leavesLoan;
  private @Nullable cl_event event;
  private long eventSlot;
  private long statusSlot;

  Scratch scratch() {
    if (scratch == null) {
      scratch = Scratch.open();
    }
    return scratch;
  }

  /** Room for a copy of host memory, until this call ends. */
  long stage(long bytes) {
    if (bytes < Staging.MIN_BYTES || staging != null) {
      return scratch().allocate(bytes);
    }
    staging = Staging.take(bytes);
    return staging.address;
  }

  /** Keeps an object until this call ends. A released one fails with {@code status}. */
  Resource use(Resource resource, int status) {
    if (!resource.acquire()) {
      throw resource.released(status);
    }
    if (first == null) {
      first = resource;
      return resource;
    }
    if (second == null) {
      second = resource;
    } else {
      if (moreCount == more.length) {
        Resource[] longer = new Resource[2 * moreCount + 4];
        System.arraycopy(more, 0, longer, 0, moreCount);
        more = longer;
      }
      more[moreCount++] = resource;
    }
    first.requireSameDriver(resource);
    return resource;
  }

  Resource use(@Nullable NativePointerObject handle, Kind kind) {
    return use(Resource.of(handle, kind, kind.invalid), kind.invalid);
  }

  long context(@Nullable cl_context handle) {
    return use(handle, Kind.CONTEXT).address;
  }

  long device(@Nullable cl_device_id handle) {
    return use(handle, Kind.DEVICE).address;
  }

  long queue(@Nullable cl_command_queue handle) {
    Resource resource = use(handle, Kind.QUEUE);
    resource.claim().pass();
    target = resource;
    queue = resource.address;
    return queue;
  }

  /** A memory object that the command on {@link #queue} reads or writes. */
  long operand(@Nullable cl_mem handle) {
    return operand(use(handle, Kind.MEMORY));
  }

  long operand(Resource memory) {
    if (memory.mirror != null) {
      memory.mirror.beforeCommand(queue);
    }
    return memory.address;
  }

  /** The first {@code count} handles, as a C array. A bad one fails with {@code status}. */
  long list(int count, @Nullable NativePointerObject @Nullable [] handles, Kind kind, int status) {
    if (handles == null) {
      return 0;
    }
    if (count < 0 || count > handles.length) {
      throw new ArrayIndexOutOfBoundsException(
          kind.noun + " list has " + handles.length + " elements, but its count is " + count);
    }
    long list = allocateWords(count);
    for (int i = 0; i < count; i++) {
      if (handles[i] == null) {
        throw new NullPointerException(kind.noun + " list contains 'null' elements");
      }
      putWord(list, i, operand(use(Resource.of(handles[i], kind, status), status)));
    }
    return list;
  }

  long list(int count, @Nullable NativePointerObject @Nullable [] handles, Kind kind) {
    return list(count, handles, kind, kind.invalid);
  }

  long waits(int count, @Nullable cl_event @Nullable [] events) {
    if (events == null && count != 0) {
      throw Failure.of(CL_INVALID_EVENT_WAIT_LIST);
    }
    waitList = list(count, events, Kind.EVENT, CL_INVALID_EVENT_WAIT_LIST);
    waitCount = count;
    return forQueue(count, waitList);
  }

  /**
   * A list of events for the command to wait for. Intel's CPU runtime and PoCL 7 refuse a bad one
   * when the command is half enqueued, and may then crash.
   */
  long forQueue(int count, long events) {
    if (events == 0 || !Objects.requireNonNull(target).checksWaitsLate()) {
      return events;
    }
    if (count == 0) {
      throw Failure.of(CL_INVALID_EVENT_WAIT_LIST);
    }
    long context = Queries.word(Shortcuts.QUEUE, queue, CL_QUEUE_CONTEXT);
    for (int i = 0; i < count; i++) {
      if (Queries.word(Shortcuts.EVENT, getWord(events, i), CL_EVENT_CONTEXT) != context) {
        throw Failure.of(CL_INVALID_CONTEXT);
      }
    }
    return events;
  }

  /** NVIDIA's driver answers a blocking command with the status of the event that failed. */
  private boolean isStatusOfWait(int status) {
    for (int i = 0; i < waitCount; i++) {
      if (Queries.progress(getWord(waitList, i)) == status) {
        return true;
      }
    }
    return false;
  }

  /** Fails unless the driver has taken the command. */
  int check(int status) {
    boolean heldBack = status != CL_SUCCESS && blocking && isStatusOfWait(status);
    return Failure.check(heldBack ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status);
  }

  /** Never null, so that the driver can tell an empty array from none. */
  long allocateWords(int count) {
    return scratch().allocate(Math.max(1L, count) * Long.BYTES);
  }

  void putWord(long array, int index, long value) {
    scratch().putLong(array + (long) index * Long.BYTES, value);
  }

  long getWord(long array, int index) {
    return scratch().getLong(array + (long) index * Long.BYTES);
  }

  /** Room for a number that the driver returns; it is 0 until then. */
  long slot() {
    long slot = allocateWords(1);
    putWord(slot, 0, 0);
    return slot;
  }

  /** The first {@code count} sizes, as a C array. Too few, or a negative one, is {@code status}. */
  long sizes(long @Nullable [] sizes, int count, int status) {
    if (sizes == null) {
      return 0;
    }
    long array = allocateWords(count);
    for (int i = 0; i < count; i++) {
      if (i == sizes.length || sizes[i] < 0) {
        throw Failure.because(
            status, "expected " + count + " sizes, none negative, in " + Arrays.toString(sizes));
      }
      putWord(array, i, sizes[i]);
    }
    return array;
  }

  /** An origin or a region. */
  long triple(long @Nullable [] sizes) {
    if (sizes == null) {
      throw Failure.of(CL_INVALID_VALUE);
    }
    return sizes(sizes, 3, CL_INVALID_VALUE);
  }

  long properties(@Nullable cl_abstract_properties properties) {
    return properties == null ? 0 : scratch().words(properties.words());
  }

  /** Text may hold a NUL, as a name that a query returned often does; it ends there. */
  long text(@Nullable String text) {
    return text == null ? 0 : scratch().bytes((text + '\0').getBytes(UTF_8));
  }

  /** The address of memory off the heap, which then lasts until the command has ended. */
  long lend(Pointer pointer) {
    if (pointer.resource != null) {
      use(pointer.resource, CL_INVALID_VALUE);
    }
    if (lent == null) {
      lent = new ArrayList<>(2);
    }
    lent.add(pointer);
    return pointer.address();
  }

  List<Pointer> lent() {
    return lent == null ? List.of() : lent;
  }

  /** The token of what the command runs. It ends with the command, which may be cancelled. */
  long function(Runnable body) {
    function = Notices.register(Callbacks.Mode.AWAITED, (a, b, c) -> body.run());
    return function;
  }

  /** Whether something must be kept for the command after this call has returned. */
  boolean needsLoan() {
    return ((lent != null || function != 0) && !blocking) || UserEvents.endangerCommands();
  }

  /** Says whether the driver will wait, and returns that as a {@code cl_bool}. */
  int blocking(boolean waits) {
    blocking = waits;
    return waits ? 1 : 0;
  }

  /** A blocking write may return once the driver has a copy, and before the command has run. */
  void mayReturnEarly() {
    mayReturnEarly = true;
  }

  /** Where the driver puts the command's event; 0 if nobody needs one. */
  long eventOut(@Nullable cl_event handle) {
    event = handle;
    leavesLoan = needsLoan();
    eventSlot = handle != null || watched || leavesLoan ? slot() : 0;
    return eventSlot;
  }

  /** Asks for the event of a blocking command, for {@link #checkCommandRan}. */
  void watchCommand() {
    watched = true;
  }

  /** PoCL reports success for a blocking command that a failed event has kept from running. */
  void checkCommandRan() {
    long made = getWord(eventSlot, 0);
    int reached = Queries.progress(made);
    boolean ran = reached >= CL_COMPLETE && reached != Queries.UNKNOWN_PROGRESS;
    if ((!ran || event == null) && UserEvents.allowRelease(reached)) {
      OpenCL.clReleaseEvent(made);
      eventSlot = 0;
    }
    if (!ran) {
      throw Failure.of(
          reached < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_OUT_OF_RESOURCES);
    }
  }

  long statusOut() {
    statusSlot = slot();
    return statusSlot;
  }

  /** What the driver put at {@link #statusOut}. */
  int status() {
    return scratch().getInt(statusSlot);
  }

  /** Fills in the handle of a new object, if the driver made one. */
  <T extends NativePointerObject> T created(T handle, Kind kind, long address) {
    int status = status();
    if (address == 0 || status != CL_SUCCESS) {
      // When PoCL finds no device of a type, it returns a context that cannot even be released.
      throw Failure.of(status != CL_SUCCESS ? status : CL_JOCL_INTERNAL_ERROR);
    }
    handle.bind(Resource.created(kind, address));
    return handle;
  }

  /** Ends a function that returns a status. */
  int end(int status) {
    long made = status == CL_SUCCESS && eventSlot != 0 ? getWord(eventSlot, 0) : 0;
    if (made != 0) {
      Resource given = null;
      if (event != null) {
        given = Resource.created(Kind.EVENT, made);
        event.bind(given);
      }
      if (leavesLoan) {
        Loans.add(made, given, lent(), function);
        function = 0;
      }
    }
    if (blocking) {
      Loans.collect();
      HeapMirror.afterWait(status == CL_SUCCESS && !mayReturnEarly ? queue : 0);
      EventCallback.settle();
    }
    return check(status);
  }

  /** Ends a function that returns an object. */
  <T> T end(T result, int @Nullable [] errcode) {
    end(CL_SUCCESS);
    Reports.put(errcode, status());
    return result;
  }

  @Override
  @SuppressWarnings("ReachabilityFenceUsage") // This is the finally block.
  public void close() {
    Reference.reachabilityFence(lent);
    if (function != 0) {
      Callbacks.cancel(function);
    }
    if (scratch != null) {
      scratch.close();
    }
    if (first != null) {
      first.drop();
    }
    if (second != null) {
      second.drop();
    }
    for (int i = 0; i < moreCount; i++) {
      more[i].drop();
    }
    if (staging != null) {
      Staging.giveBack(staging);
    }
  }
}
