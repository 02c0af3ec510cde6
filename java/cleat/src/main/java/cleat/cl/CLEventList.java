package cleat.cl;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * A growing list of events, for commands to wait on. It holds a reference of its own to each, so an
 * event may be closed once it has been added. {@link #clear} makes it ready for reuse.
 */
public final class CLEventList implements CLWaitable, Iterable<CLEvent>, AutoCloseable {
  private final List<CLEvent> events = new ArrayList<>();
  private boolean closed;

  /** An empty list. */
  public CLEventList() {}

  /** Adds a new reference to the event; the caller keeps its own. Returns this list. */
  public CLEventList add(CLEvent event) {
    CLEvent shared;
    try (Call call = new Call(Objects.requireNonNull(event, "the event is null"))) {
      shared = event.share();
    }
    synchronized (this) {
      if (!closed) {
        events.add(shared);
        return this;
      }
    }
    shared.close();
    throw closed();
  }

  /** Adds the event and closes the caller's reference: {@code list.take(queue.enqueueMarker())}. */
  public CLEventList take(CLEvent event) {
    add(event);
    event.close();
    return this;
  }

  /** The list's own reference, valid until the list is cleared. A user event stays one. */
  public synchronized CLEvent get(int index) {
    checkOpen();
    return events.get(index);
  }

  /** The number of events. */
  public synchronized int size() {
    return events.size();
  }

  /** Iterates over the events that the list holds now. */
  @Override
  public Iterator<CLEvent> iterator() {
    return snapshot().iterator();
  }

  /** Waits for every event, even after one has failed, and then throws the first failure. */
  @Override
  public void waitFor() {
    CLException first = null;
    for (CLEvent event : snapshot()) {
      try {
        event.waitFor();
      } catch (CLException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Releases the events, and leaves the list empty. */
  public void clear() {
    List<CLEvent> dropped;
    synchronized (this) {
      dropped = List.copyOf(events);
      events.clear();
    }
    dropped.forEach(CLEvent::close);
  }

  /** Releases the events, and refuses further use. Closing twice is harmless. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    clear();
  }

  synchronized List<CLEvent> snapshot() {
    checkOpen();
    return List.copyOf(events);
  }

  private void checkOpen() {
    if (closed) {
      throw closed();
    }
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("the event list is closed");
  }
}
