package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** A queue of packets between kernels, which the host cannot read or write. */
public final class CLPipe extends CLMemory {
  /** Takes over a reference. */
  CLPipe(CLContext context, long address) {
    super(context, address, "the pipe", null);
  }

  static CLPipe create(CLContext context, int packetBytes, int maxPackets) {
    if (packetBytes < 1 || maxPackets < 1) {
      throw new IllegalArgumentException(
          "a pipe cannot have " + maxPackets + " packets of " + packetBytes + " bytes");
    }
    context.require(Version.V2_0, "CLContext.createPipe");
    context.requireFeature(CLDevice::supportsPipes, "pipes");
    try (Call call = new Call(context)) {
      long pipe =
          OpenCL.clCreatePipe(context.address, 0, packetBytes, maxPackets, 0, call.statusOut());
      return new CLPipe(context, call.made(pipe, "creating a pipe"));
    }
  }

  /** The size of one packet. */
  public int packetBytes() {
    return (int) number(Shortcuts.PIPE, 0, 0x1120, Integer.BYTES);
  }

  /** How many packets it can hold. */
  public int maxPackets() {
    return (int) number(Shortcuts.PIPE, 0, 0x1121, Integer.BYTES);
  }
}
