package cleat.cl;

import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;

/**
 * A function of an extension. Like any raw pointer it is unchecked: a wrong call may crash the JVM.
 */
public final class CLFunction {
  private final long address;

  CLFunction(long address) {
    this.address = address;
  }

  /** The C function's address, for FFM or LWJGL. */
  public long address() {
    return address;
  }

  /**
   * Calls it with up to 16 integers, raw handles and addresses. For a function that returns a
   * {@code cl_int}, cast the result to {@code int}. On a 32-bit JVM each is cut to 32 bits.
   */
  public long call(long... arguments) {
    if (arguments.length > Shortcuts.CALL_WORDS) {
      throw new IllegalArgumentException(
          "a call takes at most " + Shortcuts.CALL_WORDS + " arguments, not " + arguments.length);
    }
    try (Scratch scratch = Scratch.open()) {
      return Shortcuts.call(address, scratch.longs(Arrays.copyOf(arguments, Shortcuts.CALL_WORDS)));
    }
  }
}
