package cleat.cl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Core;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.SubDevices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a context makes for its own use, on first need, and frees with itself. */
final class ContextState {
  private final long context;
  private final List<CLDevice> devices = new ArrayList<>();
  private final long errorToken;
  private final Map<Long, Long> engines = new HashMap<>();
  private final List<Runnable> whenFreed = new ArrayList<>();

  /** Takes over a reference. {@code errorToken} is that of the context's error callback, or 0. */
  ContextState(long context, long errorToken) {
    this.context = context;
    this.errorToken = errorToken;
  }

  /**
   * The context's own objects for its devices, whose raw handles last even if a user closes one.
   */
  synchronized List<CLDevice> adoptDevices(long[] ids) {
    for (long id : ids) {
      CLDevice device = CLDevice.adopt(id);
      device.acquire();
      devices.add(device);
      if (device.isPart() && device.platform().isPocl()) {
        Errors.check(SubDevices.keepFor(context, id), "keeping a sub-device");
      }
    }
    return List.copyOf(devices);
  }

  /** An engine on a private queue, with the pinned memory that stages this device's transfers. */
  synchronized long engine(long device) {
    return engines.computeIfAbsent(device, this::openEngine);
  }

  private long openEngine(long device) {
    long queue = QueueState.createPlain(context, device);
    try {
      return Core.wrapEngine(queue);
    } finally {
      OpenCL.clReleaseCommandQueue(queue);
    }
  }

  /** The latest runs first, as a driver's callbacks do. */
  synchronized void whenFreed(Runnable action) {
    whenFreed.add(0, action);
  }

  synchronized void free() {
    engines.values().forEach(Core::closeEngine);

    OpenCL.clReleaseContext(context);
    devices.forEach(CLDevice::close);
    devices.forEach(CLDevice::release);
    if (errorToken != 0) {
      Callbacks.cancel(errorToken);
    }
    whenFreed.forEach(Runnable::run);
  }
}
