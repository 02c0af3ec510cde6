package cleat.cl;

import cleat.internal.opencl.Shortcuts;
import java.util.function.Supplier;

/** Turns OpenCL's statuses into exceptions. */
final class Errors {
  static final int DEVICE_NOT_FOUND = -1;
  static final int ALLOCATION_FAILURE = -4;
  static final int OUT_OF_RESOURCES = -5;
  static final int PROFILING_NOT_AVAILABLE = -7;
  static final int FAILED_EVENT = -14;
  static final int INVALID_VALUE = -30;
  static final int INVALID_DEVICE_TYPE = -31;
  static final int INVALID_IMAGE_SIZE = -40;
  static final int INVALID_KERNEL_NAME = -46;
  static final int INVALID_WORK_GROUP_SIZE = -54;
  static final int INVALID_WORK_ITEM_SIZE = -55;
  static final int INVALID_OPERATION = -59;
  static final int INVALID_BUFFER_SIZE = -61;
  static final int PLATFORM_NOT_FOUND = -1001;

  private Errors() {}

  static void check(int status, String action) {
    if (status != 0) {
      throw of(status, action);
    }
  }

  /** Returns what {@code work} does. If that throws, {@code undo} runs first. */
  static <T> T undoing(Runnable undo, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      undo.run();
      throw e;
    }
  }

  static CLException of(int status, String action) {
    return new CLException(action + " failed: " + describe(status) + hint(status), status);
  }

  static String describe(int status) {
    String name = Shortcuts.statusName(status);
    return name.isEmpty() ? "status " + status : name + " (" + status + ")";
  }

  private static String hint(int status) {
    return switch (status) {
      case PROFILING_NOT_AVAILABLE -> "; it takes a queue with PROFILING, and a completed command";
      case INVALID_WORK_GROUP_SIZE, INVALID_WORK_ITEM_SIZE ->
          "; the local size must divide the global size, and fit the kernel's workGroupSize";
      case FAILED_EVENT -> "; an event that it waits for has failed";
      default -> "";
    };
  }
}
