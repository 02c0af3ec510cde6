package cleat.bench.calls;

import java.nio.Buffer;

/** The functions of bench/calls/natives.c. An instance stands for a platform. */
final class Natives {
  static final String LIBRARY = "bench_natives";

  static {
    System.loadLibrary(LIBRARY);
    rememberIds();
  }

  private final long handle;

  Natives(long handle) {
    this.handle = handle;
  }

  long handle() {
    return handle;
  }

  static int check(int code) {
    if (code != 0) {
      throw new IllegalStateException("OpenCL error " + code);
    }
    return code;
  }

  static native int repeatSetInt(long kernel, int calls);

  static native int repeatSetBuffer(long kernel, long even, long odd, int calls);

  static native int repeatEnqueue(long queue, long kernel, long items, int calls);

  static native int repeatEventStatus(long event, int calls);

  static native int repeatDeviceInfo(long device, int what, int bytes, int calls);

  private static native void rememberIds();

  static native int devicesByStatic(long platform);

  native int devicesByInstance(long platform);

  native int devicesByKnownField();

  native int devicesByField();

  native int devicesByKnownMethod();

  native int devicesByMethod();

  static native int enqueueCopied(
      long queue, long kernel, long[] offset, long[] global, long[] local);

  static native int enqueueCritical(
      long queue, long kernel, long[] offset, long[] global, long[] local);

  static native int enqueueDirect(
      long queue, long kernel, Buffer offset, Buffer global, Buffer local);

  static native int enqueuePaged(long queue, long kernel, long page);

  static native long addressOf(Buffer buffer);

  static native int setInt(long kernel, int value);

  static native long addressOfSetInt();

  static native boolean completeAfterASecond(long userEvent);
}
