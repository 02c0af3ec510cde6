package cleat.cl;

import cleat.internal.opencl.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The scope of a driver call: its scratch memory, and the objects that must stay open for it. */
sealed class Call implements AutoCloseable permits Command {
  final Scratch scratch;
  private final List<CLObject> used = new ArrayList<>(4);
  private long statusOut;

  /** Holds {@code subject} open. */
  Call(CLObject subject) {
    use(subject);
    scratch = Scratch.open();
  }

  /** The raw handle, valid until this call closes. */
  final long use(CLObject object) {
    object.acquire();
    used.add(object);
    return object.address;
  }

  /** The address of the objects' raw handles. */
  final long useAll(List<? extends CLObject> objects) {
    long[] handles = new long[objects.size()];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = use(objects.get(i));
    }
    return scratch.words(handles);
  }

  final long text(String text, String what) {
    return scratch.text(Objects.requireNonNull(text, () -> what + " is null"), what);
  }

  /** Where the driver is to leave its status, for {@link #made}. */
  final long statusOut() {
    statusOut = scratch.word(0);
    return statusOut;
  }

  final int status() {
    return scratch.getInt(statusOut);
  }

  /** Checks what a function with a {@link #statusOut} returned. */
  final long made(long result, String action) {
    Errors.check(result == 0 && status() == 0 ? Errors.OUT_OF_RESOURCES : status(), action);
    return result;
  }

  @Override
  public void close() {
    scratch.close();
    for (int i = used.size() - 1; i >= 0; i--) {
      used.get(i).release();
    }
  }
}
