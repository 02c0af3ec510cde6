package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Objects;

/** The ways to get a queue. */
final class Queues {
  private static final long DEFAULT_ON_DEVICE = 8;
  private static final int DEVICE = 0x1091;
  private static final int PROPERTIES = 0x1093;
  private static final int SIZE = 0x1094;

  private Queues() {}

  static CLCommandQueue create(CLContext context, CLDevice given, CLCommandQueue.Option[] options) {
    try (Call call = new Call(context)) {
      CLDevice device = context.checkHas(given);
      long bits = 0;
      for (CLCommandQueue.Option option : options) {
        device.requireFeature(
            device.supports(Objects.requireNonNull(option, "an option is null")),
            option + " queues");
        bits |= option.bit;
      }
      long localBytes = device.localMemoryBytes();
      // Intel's out-of-order queues can deadlock the driver when they are released, and use freed
      // memory once a command is cancelled. To run one in order is within the specification.
      long asked = context.isIntelCpu ? bits & ~CLCommandQueue.Option.OUT_OF_ORDER.bit : bits;
      long queue =
          OpenCL.clCreateCommandQueue(context.address, call.use(device), asked, call.statusOut());
      return new CLCommandQueue(
          context, call.made(queue, "creating a queue"), device, bits, localBytes);
    }
  }

  static CLCommandQueue createOnDevice(CLContext context, CLDevice given, int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a device queue cannot have " + bytes + " bytes");
    }
    try (Call call = new Call(context)) {
      CLDevice device = context.checkHas(given);
      device.require(Version.V2_0, "CLContext.createDeviceQueue");
      device.requireFeature(device.supportsDeviceQueues(), "device queues");
      long bits = CLCommandQueue.Option.OUT_OF_ORDER.bit | CLCommandQueue.ON_DEVICE;
      // Where it can be, the default is replaced; elsewhere asking for one gives the first again.
      boolean replaceable =
          device.version().isAtLeast(3, 0)
              ? (device.infoLong(0x1070) & 2) != 0
              : device.version().isAtLeast(2, 1);
      bits |= replaceable ? 0 : DEFAULT_ON_DEVICE;
      long properties =
          bytes == 0
              ? Properties.put(call, PROPERTIES, bits)
              : Properties.put(call, PROPERTIES, bits, SIZE, bytes);
      long made =
          OpenCL.clCreateCommandQueueWithProperties(
              context.address, call.use(device), properties, call.statusOut());
      CLCommandQueue queue =
          new CLCommandQueue(context, call.made(made, "creating a device queue"), device, bits, 0);
      int status =
          replaceable
              ? OpenCL.clSetDefaultDeviceCommandQueue(
                  context.address, device.address, call.use(queue))
              : 0;
      if (status != 0) {
        queue.close();
        throw Errors.of(status, "setting the default device queue");
      }
      return queue;
    }
  }

  static CLCommandQueue adopt(CLContext context, long queue) {
    long id = Info.word(Shortcuts.QUEUE, queue, DEVICE);
    CLDevice device =
        context.devices().stream()
            .filter(own -> own.address == id)
            .findAny()
            .orElseGet(() -> CLDevice.adopt(id));
    long properties = Info.word(Shortcuts.QUEUE, queue, PROPERTIES);
    long localBytes = device.localMemoryBytes();
    return new CLCommandQueue(
        context,
        Adoption.retain(queue, OpenCL::clRetainCommandQueue),
        device,
        properties,
        localBytes);
  }
}
