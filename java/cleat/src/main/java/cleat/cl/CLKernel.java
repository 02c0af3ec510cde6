package cleat.cl;

import cleat.cl.Parameter.Kind;
import cleat.internal.Platform;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A function of a program, with its arguments. Each argument is checked against the kernel's own
 * declaration:
 *
 * <table>
 *   <caption>What a parameter takes</caption>
 *   <tr><th>parameter<th>argument
 *   <tr><td>{@code char}, {@code short}, {@code int}, {@code long}, unsigned too
 *       <td>the Java integer of that size, or a narrower one that keeps its value
 *   <tr><td>{@code float}, {@code double}<td>the same type
 *   <tr><td>a vector or a struct<td>a {@link CLValue}, such as {@link Float4}
 *   <tr><td>a {@code global} or {@code constant} pointer
 *       <td>{@link CLBuffer}, {@link CLSharedMemory} or {@link #NULL_POINTER}
 *   <tr><td>a {@code local} pointer<td>{@link LocalMemory}
 *   <tr><td>an image, sampler, pipe or queue<td>that object
 * </table>
 *
 * <p>{@link CLCommandQueue#launch} sets all and enqueues in one atomic step. {@code setArg} with
 * {@link CLCommandQueue#enqueue1D} allocates nothing, but then each thread needs its own kernel.
 */
public final class CLKernel extends CLResource {
  private static final class NullPointer {}

  /** The argument for a pointer to nothing. Java's {@code null} is refused, as a likely slip. */
  public static final Object NULL_POINTER = new NullPointer();

  /** PoCL puts this before the name of a kernel that is also a built-in function's, such as dot. */
  static final String RENAMED = "_cl_";

  private static final int NAME = 0x1190;
  static final int CONTEXT = 0x1193;
  private static final int PROGRAM = 0x1194;
  private static final int LOCAL_BYTES = 0x11B2;

  final KernelLock lock;
  final Arguments arguments;
  private final Description description;

  /** {@code localBytes} is what it declares itself, on the device where that is most. */
  private record Description(
      String name, List<KernelArgument> declared, List<Parameter> parameters, long localBytes) {}

  private CLKernel(CLContext context, long address, Description description) {
    this(context, address, description, context.kernelLocks.add(), new LastUse(context));
  }

  private CLKernel(
      CLContext context, long address, Description description, KernelLock lock, LastUse lastUse) {
    super(
        context,
        address,
        Shortcuts.KERNEL,
        lifetime(context, address, description.name, lock, lastUse));
    this.lock = lock;
    this.description = description;
    arguments =
        new Arguments(
            context,
            address,
            description.name,
            description.localBytes,
            description.parameters,
            lastUse);
  }

  private static Lifetime lifetime(
      CLContext context, long address, String name, KernelLock lock, LastUse lastUse) {
    KernelLocks locks = context.kernelLocks;
    return Lifetime.in(
        context,
        address,
        "the kernel " + name,
        kernel -> {
          locks.remove(lock);
          lastUse.afterCommands(() -> OpenCL.clReleaseKernel(kernel));
        });
  }

  /** Takes over a reference. */
  static CLKernel of(CLContext context, long kernel, Signatures signatures) {
    Description description =
        Errors.undoing(
            () -> OpenCL.clReleaseKernel(kernel), () -> describe(context, kernel, signatures));
    return new CLKernel(context, kernel, description);
  }

  static CLKernel adopt(CLContext context, long kernel) {
    return of(context, Adoption.retain(kernel, OpenCL::clRetainKernel), Signatures.NONE);
  }

  private static Description describe(CLContext context, long kernel, Signatures signatures) {
    String driversName = Info.text(Shortcuts.KERNEL, kernel, 0, NAME);
    String name = sourceName(driversName);
    int count = (int) Info.number(Shortcuts.KERNEL, kernel, 0, 0x1191, Integer.BYTES);
    List<KernelArgument> declared = signatures.of(kernel, driversName, count);
    List<Parameter> parameters =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Parameter(name, i, declared.isEmpty() ? null : declared.get(i), signatures))
            .toList();
    long localBytes = 0;
    for (CLDevice device : context.devices()) {
      localBytes =
          Math.max(
              localBytes,
              Info.numberOrZero(
                  Shortcuts.WORK_GROUP, kernel, device.address, LOCAL_BYTES, Long.BYTES));
    }
    return new Description(name, declared, parameters, localBytes);
  }

  static String sourceName(String name) {
    return name.startsWith(RENAMED) ? name.substring(RENAMED.length()) : name;
  }

  /** The function's name. */
  public String name() {
    return description.name;
  }

  /** The number of its parameters. */
  public int argumentCount() {
    return description.parameters.size();
  }

  /**
   * Its parameters. Empty, and then unchecked, for a foreign binary that does not describe them.
   */
  public List<KernelArgument> arguments() {
    return description.declared;
  }

  /** The {@code __attribute__} list of its source. */
  public String attributes() {
    return infoString(0x1195);
  }

  /** Sets one argument, for later launches. Returns this kernel. */
  public CLKernel setArg(int index, int value) {
    return setNumber(index, Kind.INT, value, "Integer");
  }

  /** As {@link #setArg(int, int)}. */
  public CLKernel setArg(int index, long value) {
    return setNumber(index, Kind.LONG, value, "Long");
  }

  /** As {@link #setArg(int, int)}. */
  public CLKernel setArg(int index, float value) {
    return setNumber(index, Kind.FLOAT, Float.floatToRawIntBits(value), "Float");
  }

  /** As {@link #setArg(int, int)}. */
  public CLKernel setArg(int index, double value) {
    return setNumber(index, Kind.DOUBLE, Double.doubleToRawLongBits(value), "Double");
  }

  /** As {@link #setArg(int, int)}. */
  public CLKernel setArg(int index, short value) {
    return setNumber(index, Kind.SHORT, value, "Short");
  }

  /** As {@link #setArg(int, int)}, for a {@code ushort}. */
  public CLKernel setArg(int index, char value) {
    return setNumber(index, Kind.SHORT, value, "Character");
  }

  /** As {@link #setArg(int, int)}, for a {@code char} or {@code uchar}. */
  public CLKernel setArg(int index, byte value) {
    return setNumber(index, Kind.BYTE, value, "Byte");
  }

  /** As {@link #setArg(int, int)}, for any kind of argument. */
  public CLKernel setArg(int index, Object value) {
    Object settled = Values.settled(value);
    lock.lock();
    try {
      checkOpen();
      arguments.take(index, settled, true);
    } finally {
      lock.unlock();
    }
    return this;
  }

  /** Sets every argument; none, if any does not suit its parameter. Returns this kernel. */
  public CLKernel setArgs(Object... values) {
    Object[] settled = Values.allSettled(values);
    lock.lock();
    try {
      checkOpen();
      arguments.setAll(settled);
    } finally {
      lock.unlock();
    }
    return this;
  }

  private CLKernel setNumber(int index, Kind kind, long bits, String kindName) {
    lock.lock();
    try {
      checkOpen();
      arguments.setNumber(index, kind, bits, kindName);
    } finally {
      lock.unlock();
    }
    return this;
  }

  /** Declares the shared memory that the kernel reaches through pointers, not as an argument. */
  public CLKernel setIndirectMemory(CLSharedMemory... memories) {
    List<CLSharedMemory> all = List.of(memories);
    all.forEach(memory -> checkBelongs(memory, context, "the shared memory"));
    if (all.isEmpty()) {
      throw new IllegalArgumentException("name at least one shared memory");
    }
    lock.lock();
    try {
      checkOpen();
      arguments.setIndirect(all);
    } finally {
      lock.unlock();
    }
    return this;
  }

  /** A kernel of its own with the same arguments, for another thread. */
  public CLKernel copy() {

    try (Call call = new Call(this)) {
      // Not clCloneKernel: it needs OpenCL 2.1, and PoCL crashes when it launches a clone with some
      // kinds of argument.
      long program = Info.word(Shortcuts.KERNEL, address, PROGRAM);
      long name = call.text(Info.text(Shortcuts.KERNEL, address, 0, NAME), "the name");
      long twin =
          call.made(
              OpenCL.clCreateKernel(program, name, call.statusOut()), "copying kernel " + name());
      CLKernel copy = new CLKernel(context, twin, description);
      call.use(copy);
      return Errors.undoing(copy::close, () -> giveArgumentsTo(copy));
    }
  }

  private CLKernel giveArgumentsTo(CLKernel copy) {
    lock.lock();
    try {
      copy.arguments.copyFrom(arguments);
      return copy;
    } finally {
      lock.unlock();
    }
  }

  /** The most work-items that a group of this kernel can have on the device. */
  public long workGroupSize(CLDevice device) {
    return groupInfo(device, 0x11B0)[0];
  }

  /** What the size of a group should be a multiple of, for speed. */
  public long preferredWorkGroupMultiple(CLDevice device) {
    return groupInfo(device, 0x11B3)[0];
  }

  /** The three numbers of its {@code reqd_work_group_size}, or zeros. */
  public long[] requiredWorkGroupSize(CLDevice device) {
    return groupInfo(device, 0x11B1);
  }

  /** The local memory that a group takes, with the arguments as they are. */
  public long localMemoryBytes(CLDevice device) {
    return groupInfo(device, LOCAL_BYTES)[0];
  }

  /** The private memory that a work-item takes, at least. */
  public long privateMemoryBytes(CLDevice device) {
    return groupInfo(device, 0x11B4)[0];
  }

  private long[] groupInfo(CLDevice device, int param) {
    context.checkHas(device);
    try (Call call = new Call(this)) {
      long id = call.use(device);
      lock.lock();
      try {
        return Info.words(Info.bytes(Shortcuts.WORK_GROUP, address, id, param));
      } finally {
        lock.unlock();
      }
    }
  }

  /** The largest sub-group in a work-group of this size. Needs OpenCL 2.1, with sub-groups. */
  public long maxSubGroupSize(CLDevice device, long... localSize) {
    return subGroupInfo(device, 0x2033, localSize.clone());
  }

  /** The number of sub-groups in a work-group of this size. Needs the same. */
  public long subGroupCount(CLDevice device, long... localSize) {
    return subGroupInfo(device, 0x2034, localSize.clone());
  }

  private long subGroupInfo(CLDevice device, int param, long[] localSize) {
    context.checkHas(device);
    device.require(Version.V2_1, "a query about sub-groups");
    device.requireFeature(device.supportsSubGroups(), "sub-groups");
    if (localSize.length < 1
        || localSize.length > 3
        || LongStream.of(localSize).anyMatch(size -> size < 1)) {
      throw new IllegalArgumentException("a local size is one to three numbers of at least 1");
    }
    try (Call call = new Call(this)) {
      long answer = call.scratch.word(0);
      long input = call.scratch.words(localSize);
      long inputBytes = (long) localSize.length * Platform.WORD_BYTES;
      Errors.check(
          OpenCL.clGetKernelSubGroupInfo(
              address, call.use(device), param, inputBytes, input, Platform.WORD_BYTES, answer, 0),
          "a query about sub-groups");
      return call.scratch.getLong(answer);
    }
  }

  @Override
  public String toString() {
    return "CLKernel[" + name() + "]";
  }
}
