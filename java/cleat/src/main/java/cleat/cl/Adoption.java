package cleat.cl;

import cleat.internal.NativeLibrary;
import cleat.internal.opencl.Shortcuts;
import java.util.function.LongToIntFunction;

/** Checks what can be checked of raw handles that come from outside. */
final class Adoption {
  private Adoption() {}

  static long nonNull(long handle) {
    NativeLibrary.require();
    if (handle == 0) {
      throw new IllegalArgumentException("the raw handle is 0");
    }
    return handle;
  }

  /** Throws unless the handle's query {@code contextParam} names this context. */
  static void checkContext(CLContext context, long handle, int kind, int contextParam) {
    if (Info.word(kind, nonNull(handle), contextParam) != context.address) {
      throw new IllegalArgumentException("the raw handle belongs to another context");
    }
  }

  /** A new reference, for an object to take over at once. */
  static long retain(long handle, LongToIntFunction retain) {
    Errors.check(retain.applyAsInt(handle), "retaining the raw handle");
    return handle;
  }

  /** Throws unless a raw {@code cl_mem} is a buffer, a pipe or an image, as {@code expected}. */
  static long ofMemoryType(long handle, String expected) {
    int type =
        (int) Info.number(Shortcuts.MEMORY, nonNull(handle), 0, CLMemory.TYPE, Integer.BYTES);
    String actual = type == 0x10F0 ? "a buffer" : type == 0x10F7 ? "a pipe" : "an image";
    if (!actual.equals(expected)) {
      throw new IllegalArgumentException("the raw handle is " + actual + ", not " + expected);
    }
    return handle;
  }
}
