package cleat.internal;

import cleat.cl.CLContext;
import cleat.cl.CLDevice;
import cleat.cl.CLException;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.Shortcuts;

/**
 * Host memory that a driver has pinned. The driver owns its pages, so they cannot go back before
 * its addresses do; a closed block therefore weighs all of its size with the collector.
 */
public final class Pinning {
  private Pinning() {}

  /** Zeroed memory, which the context closes unless the caller does first. */
  public static Span allocate(CLContext context, long bytes) {
    Lease.makeRoom();
    try (Uses uses = new Uses()) {
      long address = uses.add(context);
      Region region =
          new Region(lease(address, context.device(), bytes), bytes, Region.Kind.PINNED, false);
      Memory.clear(region.address, bytes);
      region.onClose(CLAccess.own(context, region::close));
      return new Span(region);
    }
  }

  private static Lease lease(long context, CLDevice device, long bytes) {
    if (bytes > device.maxAllocationBytes()) {
      throw new IllegalArgumentException(
          (device.name() + " pins at most " + device.maxAllocationBytes() + " bytes at once,")
              + (" and the array has " + bytes));
    }
    long block = pin(context, device.handle(), Math.max(1, bytes));
    if (block < 0) {
      throw new CLException(
          "pinning " + bytes + " bytes failed: " + Shortcuts.statusName((int) block), (int) block);
    }
    return new Lease(
        hostAddress(block), bytes, bytes + Lease.weighMapping(bytes), () -> {}, () -> unpin(block));
  }

  private static native long pin(long context, long device, long bytes);

  private static native long hostAddress(long block);

  private static native void unpin(long block);
}
