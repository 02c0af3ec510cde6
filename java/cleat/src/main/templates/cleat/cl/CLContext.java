package cleat.cl;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.UserCode;
import cleat.mem.OffHeapArray;
import java.nio.Buffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Devices that share memory, programs and events. Closing it closes all that it made; commands that
 * are enqueued still complete, unless they wait for a user event that was never set.
 *
 * <p>The {@code adopt} methods take a raw handle of this context, from LWJGL or C. They retain it,
 * so the caller still releases its own reference. A handle that is not valid may crash the JVM.
 */
public final class CLContext extends CLObject {
  final ContextState state;
  final Children children;
  final KernelLocks kernelLocks = new KernelLocks();
  final Gates gates;
  final PendingMaps pendingMaps;
  final PendingReads pendingReads;

  final boolean isPocl;
  final boolean isNvidia;
  final boolean isIntelCpu;
  final boolean keepsSubBuffers;

  /** For {@link SubBuffers}, and so only if it {@link #keepsSubBuffers}. */
  final LastUse allQueues = new LastUse(this);

  private final List<CLDevice> devices;
  private final long maxAllocationBytes;

  private CLContext(
      long address,
      Lifetime lifetime,
      List<CLDevice> devices,
      ContextState state,
      Children children) {
    super(address, Shortcuts.CONTEXT, lifetime);
    this.devices = devices;
    this.state = state;
    this.children = children;
    CLPlatform platform = devices.get(0).platform();
    isPocl = platform.isPocl();
    isNvidia = platform.isNvidia();
    isIntelCpu = platform.isIntelCpu();
    keepsSubBuffers = isNvidia || platform.isPoclFrom(6);
    gates = new Gates(kernelLocks, platform);
    children.add(gates);
    pendingMaps = new PendingMaps(gates, isPocl || isNvidia);
    pendingReads = new PendingReads(isNvidia);
    maxAllocationBytes =
        devices.stream().mapToLong(CLDevice::maxAllocationBytes).max().orElseThrow();
  }

  /** Takes over a reference, and the token of the error callback. */
  static CLContext of(long address, long errorToken, Supplier<long[]> deviceIds) {
    ContextState state = new ContextState(address, errorToken);
    Children children = new Children();
    Lifetime lifetime =
        Lifetime.alone(address, "the context", unused -> state.free()).onClose(children::closeAll);
    return Errors.undoing(
        lifetime::close,
        () ->
            new CLContext(address, lifetime, state.adoptDevices(deviceIds.get()), state, children));
  }

  /**
   * A context on the device that {@code CLEAT_DEVICE} names; else on a GPU; else on any device.
   *
   * @throws CLException if there is none
   */
  public static CLContext create() {
    String named = Objects.requireNonNullElse(System.getenv("CLEAT_DEVICE"), "");
    return create(named.equalsIgnoreCase("host") ? "auto" : named);
  }

  /**
   * A context on the device that a selector of {@link cleat.Cleat#open} names. Here "auto" is a
   * GPU, else any device, and "cpu" is a CPU driver.
   */
  public static CLContext create(String selector) {
    return Contexts.select(selector);
  }

  /** A context on these devices, which are of one platform. */
  public static CLContext create(CLDevice first, CLDevice... more) {
    CLDevice[] all = new CLDevice[1 + more.length];
    all[0] = first;
    System.arraycopy(more, 0, all, 1, more.length);
    return create(List.of(all), null);
  }

  /**
   * A context with all options.
   *
   * @param onError hears what the driver has to say about errors, as the callback of an event does
   * @param properties raw pairs of name and value, such as those for sharing with OpenGL
   */
  public static CLContext create(
      List<CLDevice> devices, @Nullable Consumer<String> onError, long... properties) {
    return Contexts.create(List.copyOf(devices), onError, properties.clone());
  }

  /** Retains a raw {@code cl_context}. Objects of two adoptions count as being of two contexts. */
  public static CLContext adopt(long handle) {
    return Contexts.of(Adoption.retain(Adoption.nonNull(handle), OpenCL::clRetainContext));
  }

  /** Its devices. */
  public List<CLDevice> devices() {
    return devices;
  }

  /** Its first device, or its only one. */
  public CLDevice device() {
    return devices.get(0);
  }

  /**
   * Calls back when the driver frees it, after all that it made. NVIDIA's driver could hang if it
   * were asked to tell, so there the call comes once this is closed and its commands have ended.
   * Needs OpenCL 3.0.
   */
  public void onRelease(Runnable callback) {
    require(Version.V3_0, "CLContext.onRelease");
    if (isNvidia) {
      Objects.requireNonNull(callback, "the callback is null");
      LastUse queues = allQueues;
      try (Call call = new Call(this)) {
        state.whenFreed(() -> queues.afterCommands(() -> UserCode.execute(callback)));
      }
    } else {
      notifyBy(
          callback,
          token -> OpenCL.clSetContextDestructorCallback(address, Callbacks.OBJECT, token));
    }
  }

  // Queues and events

  /** A queue on the first device. */
  public CLCommandQueue createQueue(CLCommandQueue.Option... options) {
    return createQueue(device(), options);
  }

  /** A queue on one of its devices. */
  public CLCommandQueue createQueue(CLDevice device, CLCommandQueue.Option... options) {
    return Queues.create(this, device, options);
  }

  /**
   * A queue on which kernels enqueue kernels; it becomes the device's default one. Needs OpenCL
   * 2.0, and a device that {@linkplain CLDevice#supportsDeviceQueues has them}.
   *
   * @param bytes its size, or 0 for the driver's choice
   */
  public CLCommandQueue createDeviceQueue(CLDevice device, int bytes) {
    return Queues.createOnDevice(this, device, bytes);
  }

  /** An event for the program to set. */
  public CLUserEvent createUserEvent() {
    return CLUserEvent.create(this);
  }

  // Memory

  /** A buffer whose contents are undefined. It may be empty. */
  public CLBuffer createBuffer(long bytes, CLMemory.Flag... flags) {
    return CLBuffer.create(this, bytes, CLMemory.Flag.bits(flags), 0, Properties.NONE);
  }

  /** The same, with an extension's raw pairs of name and value. Needs OpenCL 3.0. */
  public CLBuffer createBuffer(long bytes, long[] properties, CLMemory.Flag... flags) {
    require(Version.V3_0, "a buffer with properties");
    return CLBuffer.create(this, bytes, CLMemory.Flag.bits(flags), 0, properties.clone());
  }

  /**
   * A buffer that lies in a direct buffer or an off-heap array ({@code CL_MEM_USE_HOST_PTR}), and
   * keeps it alive. A device may work on a copy, so map the buffer before looking at the memory.
   */
  public CLBuffer createBufferIn(HostData memory, CLMemory.Flag... flags) {
    return CLBuffer.over(this, memory, CLMemory.Flag.bits(flags));
  }

  /** A buffer with a copy of the data, ready for any queue. */
  public CLBuffer upload(HostData data, CLMemory.Flag... flags) {
    return CLBuffer.upload(this, data, CLMemory.Flag.bits(flags));
  }

  // #each
  /** A buffer with a copy of the array. */
  public CLBuffer upload($type$[] data, CLMemory.Flag... flags) {
    return upload(HostData.of(data), flags);
  }

  // #end

  /** A buffer with a copy of the remaining elements. */
  public CLBuffer upload(Buffer data, CLMemory.Flag... flags) {
    return upload(HostData.of(data), flags);
  }

  /** A buffer with a copy of the array. */
  public CLBuffer upload(OffHeapArray data, CLMemory.Flag... flags) {
    return upload(HostData.of(data), flags);
  }

  /** An image whose pixels are undefined. */
  public CLImage createImage(ImageShape shape, ImageFormat format, CLMemory.Flag... flags) {
    return CLImage.create(this, shape, format, CLMemory.Flag.bits(flags), null, Properties.NONE);
  }

  /** The same, with an extension's raw pairs of name and value. Needs OpenCL 3.0. */
  public CLImage createImage(
      ImageShape shape, ImageFormat format, long[] properties, CLMemory.Flag... flags) {
    require(Version.V3_0, "an image with properties");
    return CLImage.create(this, shape, format, CLMemory.Flag.bits(flags), null, properties.clone());
  }

  /** The formats that images of this type and use can have. */
  public List<ImageFormat> imageFormats(ImageShape.Type type, CLMemory.Flag... flags) {
    return CLImage.formats(this, type, CLMemory.Flag.bits(flags));
  }

  /** A sampler. With {@code normalized}, coordinates run from 0 to 1. */
  public CLSampler createSampler(
      boolean normalized, CLSampler.Addressing addressing, CLSampler.Filter filter) {
    return CLSampler.create(this, normalized, addressing, filter);
  }

  /** A pipe. Needs OpenCL 2.0, and devices that {@linkplain CLDevice#supportsPipes have them}. */
  public CLPipe createPipe(int packetBytes, int maxPackets) {
    return CLPipe.create(this, packetBytes, maxPackets);
  }

  /** Shared virtual memory whose contents are undefined. Needs OpenCL 2.0. */
  public CLSharedMemory allocateShared(long bytes, CLSharedMemory.Kind kind) {
    return CLSharedMemory.allocate(this, bytes, kind);
  }

  // Programs

  /**
   * Builds OpenCL C, or takes it from the program cache. It may include {@code <cleat/strings.h>}.
   *
   * @throws CLException with the compiler's log, and the lines that it names
   */
  public CLProgram build(String source) {
    return build(source, "");
  }

  /** As {@link #build(String)}, with options such as {@code -DTILE=16 -cl-std=CL2.0}. */
  public CLProgram build(String source, String options) {
    try (Builds builds = new Builds(this)) {
      return builds.build(source, options);
    }
  }

  /**
   * Compiles source for {@link #link}. {@code headers} maps the names that it includes to texts.
   */
  public CLProgram compile(String source, String options, Map<String, String> headers) {
    try (Builds builds = new Builds(this)) {
      return builds.compile(source, options, headers);
    }
  }

  /** Links compiled programs and libraries; with {@code -create-library}, into a library. */
  public CLProgram link(List<CLProgram> parts, String options) {
    try (Builds builds = new Builds(this)) {
      return builds.link(List.copyOf(parts), options);
    }
  }

  /**
   * Loads what {@link CLProgram#binaries} gave. Drivers trust it: a damaged one may crash the JVM.
   */
  public CLProgram loadBinaries(List<byte[]> binaries, String options) {
    try (Builds builds = new Builds(this)) {
      return builds.load(List.copyOf(binaries), options);
    }
  }

  /**
   * Builds SPIR-V, which drivers trust as they do a binary. Needs OpenCL 2.1.
   *
   * @param constants numbers or booleans for specialization constants, by id; these need 2.2
   */
  public CLProgram buildIL(byte[] code, String options, Map<Integer, ?> constants) {
    try (Builds builds = new Builds(this)) {
      return builds.buildIL(code, options, constants);
    }
  }

  /** A program of some of {@link CLDevice#builtInKernels}. */
  public CLProgram builtInKernels(String... names) {
    try (Builds builds = new Builds(this)) {
      return builds.builtIn(List.of(names));
    }
  }

  // Raw handles

  /** Adopts a {@code cl_command_queue}. */
  public CLCommandQueue adoptQueue(long handle) {
    return adopt(handle, Shortcuts.QUEUE, CLCommandQueue.CONTEXT, () -> Queues.adopt(this, handle));
  }

  /** Adopts a {@code cl_mem} that is a buffer. */
  public CLBuffer adoptBuffer(long handle) {
    return adoptMemory(handle, "a buffer", () -> CLBuffer.adopt(this, handle));
  }

  /** Adopts a {@code cl_mem} that is an image. */
  public CLImage adoptImage(long handle) {
    return adoptMemory(handle, "an image", () -> CLImage.adopt(this, handle));
  }

  /** Adopts a {@code cl_mem} that is a pipe. */
  public CLPipe adoptPipe(long handle) {
    return adoptMemory(
        handle,
        "a pipe",
        () -> new CLPipe(this, Adoption.retain(handle, OpenCL::clRetainMemObject)));
  }

  /** Adopts a {@code cl_sampler}. */
  public CLSampler adoptSampler(long handle) {
    return adopt(
        handle,
        Shortcuts.SAMPLER,
        CLSampler.CONTEXT,
        () ->
            new CLSampler(
                this, Adoption.retain(handle, OpenCL::clRetainSampler), new LastUse(this)));
  }

  /** Adopts a {@code cl_program} that has been built. */
  public CLProgram adoptProgram(long handle) {
    return adopt(handle, Shortcuts.PROGRAM, CLProgram.CONTEXT, () -> CLProgram.adopt(this, handle));
  }

  /** Adopts a {@code cl_kernel}. Its arguments have to be set anew. */
  public CLKernel adoptKernel(long handle) {
    return adopt(handle, Shortcuts.KERNEL, CLKernel.CONTEXT, () -> CLKernel.adopt(this, handle));
  }

  /** Adopts a {@code cl_event}, whose queue the caller has flushed. */
  public CLEvent adoptEvent(long handle) {
    return adopt(
        handle,
        Shortcuts.EVENT,
        CLEvent.CONTEXT,
        () -> CLEvent.of(this, gates.adopt(Adoption.retain(handle, OpenCL::clRetainEvent))));
  }

  private <T> T adoptMemory(long handle, String kind, Supplier<T> wrap) {
    return adopt(Adoption.ofMemoryType(handle, kind), Shortcuts.MEMORY, CLMemory.CONTEXT, wrap);
  }

  private <T> T adopt(long handle, int kind, int contextParam, Supplier<T> wrap) {
    try (Call call = new Call(this)) {
      Adoption.checkContext(this, handle, kind, contextParam);
      return wrap.get();
    }
  }

  // Checks

  /** The context's own object for a device. */
  CLDevice checkHas(CLDevice device) {
    int index = devices.indexOf(Objects.requireNonNull(device, "the device is null"));
    if (index < 0) {
      throw new IllegalArgumentException(device + " is not a device of this context");
    }
    return devices.get(index);
  }

  boolean has(Version version) {
    return devices.stream().allMatch(device -> device.version().compareTo(version) >= 0);
  }

  void require(Version needed, String call) {
    devices.forEach(device -> device.require(needed, call));
  }

  void requireFeature(Predicate<CLDevice> present, String feature) {
    devices.forEach(device -> device.requireFeature(present.test(device), feature));
  }

  void checkAllocation(long bytes) {
    // NVIDIA allows more than it reports, so short of the absurd it is the driver that refuses.
    if (bytes / 8 > maxAllocationBytes) {
      throw new CLException(
          bytes + " bytes are more than the device's largest allocation, " + maxAllocationBytes,
          Errors.INVALID_BUFFER_SIZE);
    }
  }
}
