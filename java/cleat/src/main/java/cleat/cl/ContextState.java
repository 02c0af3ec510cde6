package cleat.cl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Core;
import cleat.internal.opencl.OpenCL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a context makes for its own use, on first need, and frees with itself. */
final class ContextState {
  private final long context;
  private final List<CLDevice> devices;
  private final long errorToken;
  private final Map<Long, Long> engines = new HashMap<>();

  /** {@code errorToken} is that of the context's error callback, or 0. */
  ContextState(long context, List<CLDevice> devices, long errorToken) {
    this.devices = devices;
    this.context = context;
    this.errorToken = errorToken;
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

  synchronized void free() {
    engines.values().forEach(Core::closeEngine);

    OpenCL.clReleaseContext(context);
    devices.forEach(CLDevice::close);
    if (errorToken != 0) {
      Callbacks.cancel(errorToken);
    }
  }
}
