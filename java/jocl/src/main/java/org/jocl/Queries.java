package org.jocl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.*;

import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import org.jspecify.annotations.NullMarked;

/**
 * What this layer asks a driver on its own account. Where the driver fails, the answer is empty.
 */
@NullMarked
final class Queries {
  private Queries() {}

  static int integer(int subject, long object, int param) {
    return (int) Shortcuts.number(subject, object, 0, param, Integer.BYTES);
  }

  static long word(int subject, long object, int param) {
    long word = Shortcuts.number(subject, object, 0, param, Long.BYTES);
    return word == Shortcuts.NO_NUMBER ? 0 : word;
  }

  static long[] words(int subject, long object, int param) {
    long bytes = Math.max(0, Shortcuts.info(subject, object, 0, param, 0, 0));
    try (Scratch scratch = Scratch.open()) {
      long answer = scratch.allocate(bytes);
      boolean answered = Shortcuts.info(subject, object, 0, param, bytes, answer) >= 0;
      return scratch.getWords(answer, answered ? (int) (bytes / Long.BYTES) : 0);
    }
  }

  static String text(int subject, long object, long detail, int param) {
    long bytes = Shortcuts.info(subject, object, detail, param, 0, 0);
    if (bytes <= 0) {
      return "";
    }
    try (Scratch scratch = Scratch.open()) {
      long answer = scratch.allocate(bytes);
      boolean answered = Shortcuts.info(subject, object, detail, param, bytes, answer) >= 0;
      return answered ? new String(scratch.getBytes(answer, (int) bytes - 1), UTF_8) : "";
    }
  }

  /** Whether the device works in the host's memory. */
  static boolean sharesMemory(long device) {
    return integer(Shortcuts.DEVICE, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == 1;
  }

  static boolean isInOrder(long queue) {
    long properties = word(Shortcuts.QUEUE, queue, CL_QUEUE_PROPERTIES);
    return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  }

  static long firstDevice(long context) {
    long[] devices = words(Shortcuts.CONTEXT, context, CL_CONTEXT_DEVICES);
    return devices.length == 0 ? 0 : devices[0];
  }

  static long platform(long context) {
    return word(Shortcuts.DEVICE, firstDevice(context), CL_DEVICE_PLATFORM);
  }

  static boolean isPocl(long context) {
    return text(Shortcuts.PLATFORM, platform(context), 0, CL_PLATFORM_NAME)
        .equals("Portable Computing Language");
  }

  static boolean isNvidia(long context) {
    return text(Shortcuts.PLATFORM, platform(context), 0, CL_PLATFORM_VENDOR).startsWith("NVIDIA");
  }
}
