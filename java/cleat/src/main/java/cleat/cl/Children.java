package cleat.cl;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a context has made, and is still open. */
final class Children {
  private final Set<AutoCloseable> open = new LinkedHashSet<>();
  private boolean closed;

  /** Returns false if the context has closed meanwhile. */
  synchronized boolean add(AutoCloseable child) {
    return !closed && open.add(child);
  }

  synchronized void remove(AutoCloseable child) {
    open.remove(child);
  }

  synchronized int count() {
    return open.size();
  }

  /** Closes all, the youngest first, even if one throws. */
  void closeAll() {
    List<AutoCloseable> all;
    synchronized (this) {
      closed = true;
      all = new ArrayList<>(open);
      open.clear();
    }
    Collections.reverse(all);
    // User events go first, as a driver may wait for the commands behind them to free anything
    // else.
    all.sort(
        Comparator.comparing(
            child -> !(child instanceof Lifetime lifetime && lifetime.hasOnClose())));
    Exception first = null;
    for (AutoCloseable child : all) {
      try {
        child.close();
      } catch (Exception e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw new IllegalStateException("an object of the context did not close", first);
    }
  }
}
