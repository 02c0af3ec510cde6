package cleat.cl;

import cleat.internal.opencl.OpenCL;
import java.util.HashMap;
import java.util.Map;

/**
 * Maps and unmaps one allocation of shared memory, under the monitor of {@link PendingMaps}.
 * NVIDIA's driver keeps one record for an address, however often that is mapped. It refuses a
 * second unmap, and then never frees the context.
 */
final class SharedMaps {
  /** By address, the latest map of each record. */
  private final Map<Long, Visit> records = new HashMap<>();

  private final boolean hasOneRecord;

  SharedMaps(boolean hasOneRecord) {
    this.hasOneRecord = hasOneRecord;
  }

  /** One map, and its unmap. */
  final class Visit implements Unmapper.Unmap {
    private final CLMapping.Mode mode;
    private boolean isDeferred;

    /** A later map has overtaken the unmap, and needs the record for its own. */
    private boolean isOvertaken;

    Visit(CLMapping.Mode mode) {
      this.mode = mode;
    }

    /** Returns the driver's status. */
    int map(Command c, long address, long bytes) {
      int status =
          OpenCL.clEnqueueSVMMap(
              c.queue, 0, mode.bits, address, bytes, c.waitCount, c.waits, c.eventOut);
      Visit earlier = status == 0 && hasOneRecord ? records.put(address, this) : null;
      if (earlier != null) {
        earlier.isOvertaken = earlier.isDeferred;
      }
      return status;
    }

    @Override
    public void noteDeferral() {
      isDeferred = true;
    }

    @Override
    public int enqueue(long queue, long address, long waits, long eventOut) {
      if (!hasOneRecord || (!isOvertaken && records.remove(address) != null)) {
        return OpenCL.clEnqueueSVMUnmap(queue, address, 1, waits, eventOut);
      }
      // OpenCL lets only those mappings overlap that read, and they have nothing to give back.
      return mode.writes && !isOvertaken
          ? Errors.INVALID_VALUE
          : OpenCL.clEnqueueMarkerWithWaitList(queue, 1, waits, eventOut);
    }
  }
}
