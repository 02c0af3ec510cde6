package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A GPU, CPU or accelerator, or a part of one. Only such a sub-device needs closing. Two objects
 * are equal if they stand for the same device.
 */
public final class CLDevice extends CLObject {
  /** The platform's default device. */
  public static final long TYPE_DEFAULT = 1;

  /** Host processors. */
  public static final long TYPE_CPU = 2;

  /** Graphics processors. */
  public static final long TYPE_GPU = 4;

  /** Dedicated accelerators. */
  public static final long TYPE_ACCELERATOR = 8;

  /** Devices that run only built-in kernels. */
  public static final long TYPE_CUSTOM = 16;

  /** Every type but {@link #TYPE_CUSTOM}. */
  public static final long TYPE_ALL = 0xFFFFFFFFL;

  /** What the parts of a device share, in {@link #splitByAffinity}. */
  public enum Affinity {
    /** A NUMA node. */
    NUMA,
    /** A level 4 cache. */
    L4_CACHE,
    /** A level 3 cache. */
    L3_CACHE,
    /** A level 2 cache. */
    L2_CACHE,
    /** A level 1 cache. */
    L1_CACHE,
    /** The first of these along which the device can be split. */
    NEXT
  }

  private static final int PARENT = 0x1042;
  private static final Map<Long, CLDevice> ROOTS = new ConcurrentHashMap<>();

  private CLDevice(long address, @Nullable Lifetime lifetime) {
    super(address, Shortcuts.DEVICE, lifetime);
  }

  static CLDevice root(long address) {
    return ROOTS.computeIfAbsent(address, key -> new CLDevice(key, null));
  }

  private static CLDevice part(long address) {
    return new CLDevice(
        address, Lifetime.alone(address, "the sub-device", OpenCL::clReleaseDevice));
  }

  /** The device of a raw {@code cl_device_id}. A sub-device is retained, until it is closed. */
  public static CLDevice adopt(long handle) {
    long parent =
        Info.numberOrZero(Shortcuts.DEVICE, Adoption.nonNull(handle), 0, PARENT, Long.BYTES);
    return parent == 0 ? root(handle) : part(Adoption.retain(handle, OpenCL::clRetainDevice));
  }

  boolean isPart() {
    return !ROOTS.containsKey(address);
  }

  /** The platform that drives it. */
  public CLPlatform platform() {
    return CLPlatform.adopt(infoLong(0x1031));
  }

  /** The version of OpenCL that it implements. */
  public Version version() {
    return Version.parse(versionText());
  }

  /** The version of OpenCL C that it implements in full. */
  public Version languageVersion() {
    return Version.parse(infoString(0x103D));
  }

  /** The device's name. */
  public String name() {
    return infoString(0x102B);
  }

  /** The vendor's name. */
  public String vendor() {
    return infoString(0x102C);
  }

  /** The vendor's PCI or Khronos number. */
  public int vendorId() {
    return infoInt(0x1001);
  }

  /** The driver's own version. */
  public String driverVersion() {
    return infoString(0x102D);
  }

  /** {@code FULL_PROFILE} or {@code EMBEDDED_PROFILE}. */
  public String profile() {
    return infoString(0x102E);
  }

  /** {@code CL_DEVICE_VERSION}, with the vendor's own words. */
  public String versionText() {
    return infoString(0x102F);
  }

  /** The {@code TYPE_} bits. */
  public long type() {
    return infoLong(0x1000);
  }

  /** Whether it takes commands now. */
  public boolean isAvailable() {
    return infoBoolean(0x1027);
  }

  /** Whether it can build from source. */
  public boolean hasCompiler() {
    return infoBoolean(0x1028);
  }

  /** Whether it can link programs. */
  public boolean hasLinker() {
    return infoBoolean(0x103E);
  }

  /** How many work-groups can run at once, at least. */
  public int computeUnits() {
    return infoInt(0x1002);
  }

  /** The highest clock rate. */
  public int maxClockMegahertz() {
    return infoInt(0x100C);
  }

  /** The width of the device's pointers. */
  public int addressBits() {
    return infoInt(0x100D);
  }

  /** The device's byte order. */
  public boolean isLittleEndian() {
    return infoBoolean(0x1026);
  }

  /** The most work-items in a group. A kernel may allow fewer. */
  public long maxWorkGroupSize() {
    return infoLong(0x1004);
  }

  /** The most work-items along each dimension of a group. */
  public long[] maxWorkItemSizes() {
    return infoWords(0x1005);
  }

  /** The most that a kernel's arguments may take. */
  public long maxParameterBytes() {
    return infoLong(0x1017);
  }

  /** The size of global memory. */
  public long globalMemoryBytes() {
    return infoLong(0x101F);
  }

  /** The size of global memory's cache. */
  public long globalCacheBytes() {
    return infoLong(0x101E);
  }

  /** The size of a line of that cache. */
  public int globalCacheLineBytes() {
    return infoInt(0x101D);
  }

  /** The largest buffer. */
  public long maxAllocationBytes() {
    return infoLong(0x1010);
  }

  /** The local memory of one work-group. */
  public long localMemoryBytes() {
    return infoLong(0x1023);
  }

  /** The largest {@code constant} argument. */
  public long maxConstantBytes() {
    return infoLong(0x1020);
  }

  /** The most {@code constant} arguments of a kernel. */
  public int maxConstantArguments() {
    return infoInt(0x1021);
  }

  /** The most that a kernel can print. */
  public long printfBufferBytes() {
    return infoLong(0x1049);
  }

  /** Whether memory corrects errors. */
  public boolean hasErrorCorrection() {
    return infoBoolean(0x1024);
  }

  /** Whether the device and the host use the same memory. */
  public boolean sharesHostMemory() {
    return infoBoolean(0x1035);
  }

  /** The step of the times in events. */
  public long profilingResolutionNanos() {
    return infoLong(0x1025);
  }

  /** The {@code CL_FP_} bits for {@code float}. */
  public long singleFloatConfig() {
    return infoLong(0x101B);
  }

  /** The {@code CL_FP_} bits for {@code double}; 0 if it has none. */
  public long doubleFloatConfig() {
    return infoLong(0x1032);
  }

  /** The best number of lanes for {@code int}. */
  public int preferredIntVectorWidth() {
    return infoInt(0x1008);
  }

  /** The best number of lanes for {@code float}. */
  public int preferredFloatVectorWidth() {
    return infoInt(0x100A);
  }

  /** Whether it has images and samplers. */
  public boolean supportsImages() {
    return infoBoolean(0x1016);
  }

  /** The widest 1D or 2D image, in pixels. */
  public long maxImage2DWidth() {
    return infoLong(0x1011);
  }

  /** The highest 2D image. */
  public long maxImage2DHeight() {
    return infoLong(0x1012);
  }

  /** The widest 3D image. */
  public long maxImage3DWidth() {
    return infoLong(0x1013);
  }

  /** The highest 3D image. */
  public long maxImage3DHeight() {
    return infoLong(0x1014);
  }

  /** The deepest 3D image. */
  public long maxImage3DDepth() {
    return infoLong(0x1015);
  }

  /** The most images in an array. */
  public long maxImageArraySize() {
    return infoLong(0x1041);
  }

  /** The widest image on a buffer. */
  public long maxImageBufferPixels() {
    return infoLong(0x1040);
  }

  /** The most samplers of a kernel. */
  public int maxSamplers() {
    return infoInt(0x1018);
  }

  /** The most parts into which it can be split. */
  public int maxSubDevices() {
    return infoInt(0x1043);
  }

  /** The alignment of a sub-buffer's offset. */
  public int baseAlignmentBytes() {
    return infoInt(0x1019) / Byte.SIZE;
  }

  /** The names of its extensions. */
  public List<String> extensions() {
    return infoNames(0x1030, " ");
  }

  /** The names for {@link CLContext#builtInKernels}. */
  public List<String> builtInKernels() {
    return infoNames(0x103F, ";");
  }

  /** The languages for {@link CLContext#buildIL}, such as "SPIR-V_1.2"; none before OpenCL 2.1. */
  public List<String> intermediateLanguages() {
    return version().isAtLeast(2, 1) ? infoNames(0x105B, " ") : List.of();
  }

  /** Whether its queues can have this option. */
  public boolean supports(CLCommandQueue.Option option) {
    return (infoLong(0x102A) & option.bit) != 0;
  }

  /** Whether it has this kind of shared virtual memory. */
  public boolean supports(CLSharedMemory.Kind kind) {
    return version().isAtLeast(2, 0) && (infoLong(0x1053) & kind.capability) != 0;
  }

  /** Whether it has pipes. */
  public boolean supportsPipes() {
    return version().isAtLeast(2, 0) && infoInt(0x1055) > 0;
  }

  /** Whether its kernels can enqueue kernels. */
  public boolean supportsDeviceQueues() {
    return version().isAtLeast(2, 0) && infoInt(0x1051) > 0;
  }

  /** Whether it has the sub-groups of OpenCL 2.1. */
  public boolean supportsSubGroups() {
    return version().isAtLeast(2, 1) && infoInt(0x105C) > 0;
  }

  /** Whether it can run {@link CLCommandQueue#enqueueNativeKernel}. */
  public boolean supportsNativeKernels() {
    return (infoLong(0x1029) & 2) != 0;
  }

  /** The device that this one is a part of. Close it, as it may be a sub-device too. */
  public Optional<CLDevice> parent() {
    try (Call call = new Call(this)) {
      long parent = infoLong(PARENT);
      return parent == 0 ? Optional.empty() : Optional.of(adopt(parent));
    }
  }

  /** As many sub-devices of this many compute units as fit. */
  public CLDevice[] splitEqually(int computeUnits) {
    checkUnits(computeUnits);
    return split("equally", 0x1086, computeUnits, 0);
  }

  /** A sub-device for each count of compute units. */
  public CLDevice[] splitByCounts(int... computeUnits) {
    int[] counts = computeUnits.clone();
    Arrays.stream(counts).forEach(this::checkUnits);
    checkUnits(Arrays.stream(counts).asLongStream().sum());
    long[] properties = new long[counts.length + 3];
    properties[0] = 0x1087;
    for (int i = 0; i < counts.length; i++) {
      properties[1 + i] = counts[i];
    }
    return split("by counts", properties);
  }

  /** A sub-device for each set of compute units that share a cache or a node. */
  @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
  public CLDevice[] splitByAffinity(Affinity affinity) {
    return split("by affinity", 0x1088, 1L << affinity.ordinal(), 0);
  }

  private void checkUnits(long units) {
    if (units < 1 || units > computeUnits()) {
      throw new IllegalArgumentException(
          "cannot take " + units + " of the " + computeUnits() + " compute units of " + name());
    }
  }

  private CLDevice[] split(String how, long... properties) {
    require(Version.V1_2, "splitting a device");
    if (LongStream.of(infoWords(0x1044)).noneMatch(way -> way == properties[0])) {
      throw new UnsupportedOperationException(name() + " cannot be split " + how);
    }
    try (Call call = new Call(this)) {
      long list = call.scratch.words(properties);
      long countOut = call.scratch.word(0);
      Errors.check(
          OpenCL.clCreateSubDevices(address, list, 0, 0, countOut), "splitting the device");
      int count = call.scratch.getInt(countOut);
      long parts = call.scratch.words(new long[count]);
      Errors.check(
          OpenCL.clCreateSubDevices(address, list, count, parts, 0), "splitting the device");
      return LongStream.of(call.scratch.getWords(parts, count))
          .mapToObj(CLDevice::part)
          .toArray(CLDevice[]::new);
    }
  }

  /**
   * Two clocks, read at one moment.
   *
   * @param deviceNanos the clock of the times in events
   * @param hostNanos the clock of {@link CLDevice#hostNanos}
   */
  public record Clocks(long deviceNanos, long hostNanos) {}

  /** The device's clock and the host's. Needs OpenCL 2.1, and a platform with a host timer. */
  public Clocks clocks() {
    requireHostTimer("CLDevice.clocks");
    try (Call call = new Call(this)) {
      long device = call.scratch.word(0);
      long host = call.scratch.word(0);
      Errors.check(OpenCL.clGetDeviceAndHostTimer(address, device, host), "reading the clocks");
      return new Clocks(call.scratch.getLong(device), call.scratch.getLong(host));
    }
  }

  /** The host's clock, as the driver reads it. Needs the same as {@link #clocks}. */
  public long hostNanos() {
    requireHostTimer("CLDevice.hostNanos");
    try (Call call = new Call(this)) {
      long host = call.scratch.word(0);
      Errors.check(OpenCL.clGetHostTimer(address, host), "reading the clock");
      return call.scratch.getLong(host);
    }
  }

  private void requireHostTimer(String call) {
    require(Version.V2_1, call);
    requireFeature(platform().hostTimerResolutionNanos() > 0, "a host timer");
  }

  void require(Version needed, String call) {
    version().require(needed, call, name());
  }

  void requireFeature(boolean present, String feature) {
    if (!present) {
      throw new UnsupportedOperationException(name() + " does not support " + feature);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CLDevice device && device.address == address;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(address);
  }

  @Override
  public String toString() {
    return isClosed() ? super.toString() : "CLDevice[" + name() + "]";
  }
}
