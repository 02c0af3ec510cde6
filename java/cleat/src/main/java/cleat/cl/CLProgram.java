package cleat.cl;

import cleat.internal.CStrings;
import cleat.internal.Platform;
import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Code that has been built, or compiled for linking, for a context's devices. It never changes. */
public final class CLProgram extends CLResource {
  /** What a program is. */
  public enum BinaryType {
    /** Not built; only an adopted program can be this. */
    NONE,
    /** From {@link CLContext#compile}. */
    COMPILED_OBJECT,
    /** Linked with {@code -create-library}. */
    LIBRARY,
    /** Ready to give kernels. */
    EXECUTABLE
  }

  static final int CONTEXT = 0x1161;
  static final int BINARIES = 0x1166;
  static final int LOG = 0x1183;
  static final int BINARY_TYPE = 0x1184;
  private static final int KERNEL_COUNT = 0x1167;

  private final Signatures signatures;
  private final String source;

  /** Takes over a reference. */
  CLProgram(CLContext context, long address, Signatures signatures, String source) {
    super(
        context,
        address,
        Shortcuts.PROGRAM,
        Lifetime.in(context, address, "the program", OpenCL::clReleaseProgram));
    this.signatures = signatures;
    this.source = source;
  }

  static CLProgram adopt(CLContext context, long program) {
    String source = Info.text(Shortcuts.PROGRAM, program, 0, 0x1164);
    return new CLProgram(
        context,
        Adoption.retain(program, OpenCL::clRetainProgram),
        new Signatures("", source),
        source);
  }

  /**
   * A new kernel, with arguments of its own. It may outlive the program.
   *
   * @throws CLException that lists the kernels, if none has this name
   */
  public CLKernel kernel(String name) {
    try (Call call = executable()) {
      long kernel = OpenCL.clCreateKernel(address, call.text(name, "the name"), call.statusOut());
      if (call.status() == Errors.INVALID_KERNEL_NAME) {
        kernel =
            OpenCL.clCreateKernel(
                address, call.text(CLKernel.RENAMED + name, "the name"), call.statusOut());
      }
      if (call.status() == Errors.INVALID_KERNEL_NAME) {
        throw new CLException(
            "the program has no kernel " + name + "; it has " + kernelNames(), call.status());
      }
      return CLKernel.of(context, call.made(kernel, "creating kernel " + name), signatures);
    }
  }

  /** A new kernel for each that the program has. */
  public List<CLKernel> kernels() {
    try (Call call = executable()) {
      int count = (int) infoLong(KERNEL_COUNT);
      long kernels = call.scratch.words(new long[count]);
      if (count > 0) {
        Errors.check(
            OpenCL.clCreateKernelsInProgram(address, count, kernels, 0), "creating the kernels");
      }
      return wrapAll(call.scratch.getWords(kernels, count));
    }
  }

  /** Takes over the references. */
  private List<CLKernel> wrapAll(long[] raw) {
    List<CLKernel> kernels = new ArrayList<>();
    try {
      for (long kernel : raw) {
        kernels.add(CLKernel.of(context, kernel, signatures));
      }
      return List.copyOf(kernels);
    } catch (RuntimeException e) {
      Arrays.stream(raw).skip(kernels.size() + 1L).forEach(OpenCL::clReleaseKernel);
      kernels.forEach(CLKernel::close);
      throw e;
    }
  }

  /** The names of its kernels. */
  public List<String> kernelNames() {
    try (Call call = executable()) {
      return infoLong(KERNEL_COUNT) == 0
          ? List.of()
          : infoNames(0x1168, ";").stream().map(CLKernel::sourceName).toList();
    }
  }

  private Call executable() {
    BinaryType type = binaryType();
    if (type == BinaryType.COMPILED_OBJECT || type == BinaryType.LIBRARY) {
      throw new IllegalStateException(
          "the program is a " + type + ", and has kernels only once it is linked");
    }
    return new Call(this);
  }

  /** The source that it was made from; empty if it was made from anything else. */
  public String source() {
    return source;
  }

  /** What it is, on the context's first device. */
  public BinaryType binaryType() {
    long bits = number(Shortcuts.BUILD, context.device().address, BINARY_TYPE, Integer.BYTES);
    return BinaryType.values()[Long.SIZE - Long.numberOfLeadingZeros(bits & 7)];
  }

  /** What the compiler said, such as warnings. It may be empty for a program from the cache. */
  public String buildLog(CLDevice device) {
    context.checkHas(device);
    return CStrings.decode(bytes(Shortcuts.BUILD, device.address, LOG), 0);
  }

  /** The driver's own form for each device, for {@link CLContext#loadBinaries}. */
  public synchronized List<byte[]> binaries() {
    try (Call call = new Call(this)) {
      long[] sizes = infoWords(0x1165);
      long[] places = LongStream.of(sizes).map(call.scratch::allocate).toArray();
      long result =
          Shortcuts.info(
              Shortcuts.PROGRAM,
              address,
              0,
              BINARIES,
              (long) places.length * Platform.WORD_BYTES,
              call.scratch.words(places));
      Errors.check((int) Math.min(result, 0), "getting the binaries");
      List<byte[]> binaries = new ArrayList<>();
      for (int i = 0; i < sizes.length; i++) {
        binaries.add(call.scratch.getBytes(places[i], Math.toIntExact(sizes[i])));
      }
      return binaries;
    }
  }

  /**
   * Calls back when the driver frees it. Needs OpenCL 2.2, and a driver that runs the destructors
   * of programs' variables.
   */
  public void onRelease(Runnable callback) {
    context.require(Version.V2_2, "CLProgram.onRelease");
    notifyBy(
        callback, token -> OpenCL.clSetProgramReleaseCallback(address, Callbacks.OBJECT, token));
  }
}
