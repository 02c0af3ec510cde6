package org.jocl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.jspecify.annotations.NullMarked;

/**
 * What this layer asks a driver on its own account. The answer to a question that the driver does
 * not know is 0 or empty. If it is out of resources, that is the call's {@link Failure}: a guard
 * must not take it for a no.
 */
@NullMarked
final class Queries {
  /** From {@link #progress}. As it is above CL_COMPLETE, the command counts as pending. */
  static final int UNKNOWN_PROGRESS = Integer.MAX_VALUE;

  private Queries() {}

  /** The size of the answer, or a negative status. */
  private static long ask(int subject, long object, long detail, int param, long room, long to) {
    return Failure.unlessShortage(Shortcuts.info(subject, object, detail, param, room, to));
  }

  static int integer(int subject, long object, long detail, int param) {
    try (Scratch scratch = Scratch.open()) {
      long answer = scratch.word(0);
      ask(subject, object, detail, param, Integer.BYTES, answer);
      return scratch.getInt(answer);
    }
  }

  static int integer(int subject, long object, int param) {
    return integer(subject, object, 0, param);
  }

  static long word(int subject, long object, int param) {
    try (Scratch scratch = Scratch.open()) {
      long answer = scratch.word(0);
      ask(subject, object, 0, param, Long.BYTES, answer);
      return scratch.getLong(answer);
    }
  }

  static long[] words(int subject, long object, int param) {
    LongBuffer answer =
        ByteBuffer.wrap(bytes(subject, object, 0, param))
            .order(ByteOrder.nativeOrder())
            .asLongBuffer();
    long[] words = new long[answer.remaining()];
    answer.get(words);
    return words;
  }

  static String text(int subject, long object, long detail, int param) {
    byte[] answer = bytes(subject, object, detail, param);
    return new String(answer, 0, Math.max(0, answer.length - 1), UTF_8);
  }

  private static byte[] bytes(int subject, long object, long detail, int param) {
    long size = Math.max(0, ask(subject, object, detail, param, 0, 0));
    try (Scratch scratch = Scratch.open()) {
      long answer = scratch.allocate(size);
      boolean answered = size > 0 && ask(subject, object, detail, param, size, answer) >= 0;
      return scratch.getBytes(answer, answered ? (int) size : 0);
    }
  }

  /** An event's execution status. It never fails. */
  static int progress(long event) {
    long status =
        Shortcuts.number(
            Shortcuts.EVENT, event, 0, CL_EVENT_COMMAND_EXECUTION_STATUS, Integer.BYTES);
    return status == Shortcuts.NO_NUMBER ? UNKNOWN_PROGRESS : (int) status;
  }

  /** It never fails, and says no if in doubt. */
  static boolean isInOrder(long queue) {
    long properties = Shortcuts.number(Shortcuts.QUEUE, queue, 0, CL_QUEUE_PROPERTIES, Long.BYTES);
    return properties != Shortcuts.NO_NUMBER
        && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  }

  /** The loader keeps this list, so no driver is asked twice. */
  static long[] platforms() {
    try (Scratch scratch = Scratch.open()) {
      long countOut = scratch.word(0);
      OpenCL.clGetPlatformIDs(0, 0, countOut);
      int count = scratch.getInt(countOut);
      long all = scratch.allocate((long) count * Long.BYTES);
      OpenCL.clGetPlatformIDs(count, all, 0);
      return scratch.getWords(all, count);
    }
  }

  /** Whether the device works in the host's memory. */
  static boolean sharesMemory(long device) {
    return integer(Shortcuts.DEVICE, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == 1;
  }

  static long firstDevice(long context) {
    long[] devices = words(Shortcuts.CONTEXT, context, CL_CONTEXT_DEVICES);
    return devices.length == 0 ? 0 : devices[0];
  }

  static long platform(long context) {
    return word(Shortcuts.DEVICE, firstDevice(context), CL_DEVICE_PLATFORM);
  }

  static boolean isPocl(long context) {
    return isPoclPlatform(platform(context));
  }

  private static boolean isPoclPlatform(long platform) {
    return text(Shortcuts.PLATFORM, platform, 0, CL_PLATFORM_NAME)
        .equals("Portable Computing Language");
  }

  static boolean isSubDeviceOfPocl(long device) {
    return device != 0
        && isPoclPlatform(word(Shortcuts.DEVICE, device, CL_DEVICE_PLATFORM))
        && word(Shortcuts.DEVICE, device, CL_DEVICE_PARENT_DEVICE) != 0;
  }

  static boolean isOfPocl(long queue) {
    return isPocl(word(Shortcuts.QUEUE, queue, CL_QUEUE_CONTEXT));
  }

  /** By the queue's device, since that driver answers nothing about a released context. */
  static boolean isOfIntelCpu(long queue) {
    long device = word(Shortcuts.QUEUE, queue, CL_QUEUE_DEVICE);
    long platform = word(Shortcuts.DEVICE, device, CL_DEVICE_PLATFORM);
    return text(Shortcuts.PLATFORM, platform, 0, CL_PLATFORM_NAME).equals("Intel(R) OpenCL");
  }

  static boolean isNvidia(long context) {
    return text(Shortcuts.PLATFORM, platform(context), 0, CL_PLATFORM_VENDOR).startsWith("NVIDIA");
  }
}
