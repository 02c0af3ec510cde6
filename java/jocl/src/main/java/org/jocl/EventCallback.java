package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Callbacks.Mode;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.UserCode;
import cleat.internal.opencl.Watcher;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** A program's callback for an event, which it keeps alive until the callback has returned. */
@NullMarked
final class EventCallback {
  private static final Set<EventCallback> PENDING = ConcurrentHashMap.newKeySet();

  private final Resource event;
  private final EventCallbackFunction function;
  private final @Nullable Object data;
  private volatile long token;

  EventCallback(Resource event, EventCallbackFunction function, @Nullable Object data) {
    this.event = event;
    this.function = function;
    this.data = data;
  }

  /** Returns the driver's status. The caller has a use of the event. */
  int register(int awaited) {
    boolean polled = awaited >= CL_COMPLETE && awaited <= CL_SUBMITTED && isOfNvidia();
    token = Callbacks.register(Mode.ONCE, (address, reached, unused) -> fire((int) reached));
    event.acquire();
    PENDING.add(this);
    // Watcher says why that driver gets no callback. There the token only marks this as pending.
    int status =
        polled
            ? Watcher.watch(
                event.address, awaited, Watcher.Way.POLLING, end -> post(end < 0 ? end : awaited))
            : OpenCL.clSetEventCallback(event.address, awaited, Callbacks.EVENT, token);
    if (status != CL_SUCCESS && Callbacks.cancel(token)) {
      forget();
    }
    return status;
  }

  private boolean isOfNvidia() {
    return Queries.isNvidia(Queries.word(Shortcuts.EVENT, event.address, CL_EVENT_CONTEXT));
  }

  /** Fires in the driver's place, unless that has been done. */
  private void post(int reached) {
    if (Callbacks.cancel(token)) {
      UserCode.execute(() -> fire(reached));
    }
  }

  /** Waits for the callbacks that are due. */
  static void settle() {
    if (!PENDING.isEmpty()) {
      Notices.drain();
    }
  }

  /** OpenCL promises callbacks for failed events too, and PoCL makes none. */
  static void fireFailed() {
    for (EventCallback callback : PENDING) {
      if (callback.event.acquire()) {
        int status = Watcher.statusOf(callback.event.address);
        if (status < CL_COMPLETE) {
          callback.post(status);
        }
        callback.event.drop();
      }
    }
  }

  private void fire(int reached) {
    // The program may have released its own handle, or filled it in anew.
    cl_event handle = new cl_event();
    handle.bind(event);
    try {
      int status = Queries.progress(event.address);
      HeapMirror.afterWait(0);
      Notices.run(() -> function.function(handle, status < CL_COMPLETE ? status : reached, data));
    } finally {
      forget();
    }
  }

  private void forget() {
    PENDING.remove(this);
    event.drop();
  }
}
