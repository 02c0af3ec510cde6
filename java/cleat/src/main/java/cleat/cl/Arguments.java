package cleat.cl;

import cleat.cl.Parameter.Kind;
import cleat.internal.Platform;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that a kernel has been given. Callers hold the kernel's lock, and have seen under
 * it that the kernel is open; see {@link KernelLocks}.
 */
final class Arguments {
  private static final class Slot {
    final Parameter parameter;
    boolean isSet;
    long localBytes;

    // A value that is neither a resource nor local memory: a number, unless it has 0 bytes.
    long numberBits;
    int numberBytes;
    byte[] composite = {};

    /** Held, so that the collector does not close it. */
    @Nullable CLResource resource;

    Slot(Parameter parameter) {
      this.parameter = parameter;
    }
  }

  private final CLContext context;
  private final long kernel;
  private final String name;
  private final long ownLocalBytes;
  private final Slot[] slots;
  private final LastUse kernelUse;
  private CLSharedMemory[] indirect = {};

  // A launch skips its checks if it is on the same queue as the last, only numbers have changed,
  // and nothing in the context has closed.
  private long checkedQueue;
  private long checkedAt;

  Arguments(
      CLContext context,
      long kernel,
      String name,
      long ownLocalBytes,
      List<Parameter> parameters,
      LastUse kernelUse) {
    this.kernelUse = kernelUse;
    this.context = context;
    this.kernel = kernel;
    this.name = name;
    this.ownLocalBytes = ownLocalBytes;
    slots = parameters.stream().map(Slot::new).toArray(Slot[]::new);
  }

  private Slot slot(int index) {
    if (index < 0 || index >= slots.length) {
      throw new IndexOutOfBoundsException(
          "kernel " + name + " has " + slots.length + " arguments, so none of index " + index);
    }
    return slots[index];
  }

  void setNumber(int index, Kind given, long bits, String givenName) {
    Slot slot = slot(index);
    int bytes =
        slot.parameter.kind == given
            ? given.bytes
            : slot.parameter.bytesFor(given, bits, givenName);
    setBits(index, slot, bytes, bits);
  }

  private void setBits(int index, Slot slot, int bytes, long bits) {
    record(slot, Shortcuts.setKernelArg(kernel, index, bytes, bits), null, 0);
    slot.numberBits = bits;
    slot.numberBytes = bytes;
  }

  private void record(Slot slot, int status, @Nullable CLResource resource, long local) {
    if (status != 0) {
      throw Errors.of(status, "setting " + slot.parameter);
    }
    if (slot.resource != resource || slot.localBytes != local || !slot.isSet) {
      slot.resource = resource;
      slot.localBytes = local;
      slot.isSet = true;
      checkedQueue = 0;
    }
  }

  /** Checks all before it sets any. */
  void setAll(@Nullable Object[] values) {
    if (values.length != slots.length) {
      throw new IllegalArgumentException(
          "kernel "
              + name
              + " takes "
              + slots.length
              + " arguments, and got "
              + values.length
              + (values.length < slots.length
                  ? "; missing is " + slots[values.length].parameter
                  : ""));
    }
    for (int i = 0; i < slots.length; i++) {
      take(i, values[i], false);
    }
    for (int i = 0; i < slots.length; i++) {
      take(i, values[i], true);
    }
  }

  /** Checks a value of any kind, and sets it if {@code apply}. */
  void take(int index, @Nullable Object value, boolean apply) {
    Slot slot = slot(index);
    if (value instanceof CLResource resource) {
      check(slot.parameter, resource);
      if (apply) {
        setResource(index, slot, resource);
      }
    } else if (value instanceof Integer number) {
      takeNumber(index, Kind.INT, number, "Integer", apply);
    } else if (value instanceof Float number) {
      takeNumber(index, Kind.FLOAT, Float.floatToRawIntBits(number), "Float", apply);
    } else if (value instanceof Long number) {
      takeNumber(index, Kind.LONG, number, "Long", apply);
    } else if (value instanceof Double number) {
      takeNumber(index, Kind.DOUBLE, Double.doubleToRawLongBits(number), "Double", apply);
    } else if (value == null) {
      throw new NullPointerException(slot.parameter + ": got null");
    } else {
      takeRare(index, slot, value, apply);
    }
  }

  private void takeNumber(int index, Kind given, long bits, String givenName, boolean apply) {
    if (apply) {
      setNumber(index, given, bits, givenName);
    } else {
      int unused = slots[index].parameter.bytesFor(given, bits, givenName);
    }
  }

  private void takeRare(int index, Slot slot, Object value, boolean apply) {
    if (value instanceof Short number) {
      takeNumber(index, Kind.SHORT, number, "Short", apply);
    } else if (value instanceof Character number) {
      takeNumber(index, Kind.SHORT, number, "Character", apply);
    } else if (value instanceof Byte number) {
      takeNumber(index, Kind.BYTE, number, "Byte", apply);
    } else if (value instanceof Values.Settled composite) {
      slot.parameter.check(composite);
      if (apply) {
        setBytes(index, slot, composite.bytes);
      }
    } else if (value instanceof LocalMemory local) {
      slot.parameter.check(Kind.LOCAL, value);
      if (apply) {
        record(slot, OpenCL.clSetKernelArg(kernel, index, local.bytes(), 0), null, local.bytes());
      }
    } else if (value == CLKernel.NULL_POINTER) {
      slot.parameter.check(Kind.POINTER, value);
      if (apply) {
        setBytes(index, slot, new byte[Platform.WORD_BYTES]);
      }
    } else {
      throw slot.parameter.refuse(value);
    }
  }

  private void setBytes(int index, Slot slot, byte[] bytes) {
    try (Scratch scratch = Scratch.open()) {
      record(
          slot, OpenCL.clSetKernelArg(kernel, index, bytes.length, scratch.bytes(bytes)), null, 0);
    }
    slot.composite = bytes;
    slot.numberBytes = 0;
  }

  private void check(Parameter parameter, CLResource resource) {
    if (resource instanceof CLBuffer || resource instanceof CLSharedMemory) {
      parameter.check(Kind.POINTER, resource);
    } else if (resource instanceof CLImage image) {
      parameter.check(image);
    } else if (resource instanceof CLSampler) {
      parameter.check(Kind.SAMPLER, resource);
    } else if (resource instanceof CLPipe) {
      parameter.check(Kind.PIPE, resource);
    } else if (resource instanceof CLCommandQueue queue && queue.isOnDevice()) {
      parameter.check(Kind.QUEUE, resource);
    } else {
      throw parameter.refuse(resource);
    }
    if (resource.context != context) {
      throw parameter.refuse("a " + resource.getClass().getSimpleName() + " of another context");
    }
    if (resource.isClosed()) {
      throw closed(parameter, resource);
    }
  }

  private static IllegalStateException closed(Object holder, CLResource resource) {
    return new IllegalStateException(
        holder + ": the " + resource.getClass().getSimpleName() + " is closed");
  }

  private void setResource(int index, Slot slot, CLResource resource) {
    int status =
        resource instanceof CLSharedMemory
            ? OpenCL.clSetKernelArgSVMPointer(kernel, index, resource.address)
            : Shortcuts.setKernelArg(kernel, index, Platform.WORD_BYTES, resource.address);
    record(slot, status, resource, 0);
  }

  void setIndirect(List<CLSharedMemory> memories) {
    memories.forEach(CLObject::checkOpen);
    try (Scratch scratch = Scratch.open()) {
      long pointers =
          scratch.words(memories.stream().mapToLong(memory -> memory.address).toArray());
      long bytes = (long) memories.size() * Platform.WORD_BYTES;
      Errors.check(
          OpenCL.clSetKernelExecInfo(kernel, 0x11B6, bytes, pointers), "declaring shared memory");
    }
    indirect = memories.toArray(CLSharedMemory[]::new);
    checkedQueue = 0;
  }

  /** Throws unless the kernel can be launched on this queue. */
  void prepare(CLCommandQueue queue) {
    // Read first: whatever closes after the checks below changes it again.
    long closings = context.kernelLocks.closings();
    if (closings != checkedAt || queue.address != checkedQueue) {
      checkAll(queue);
      checkedAt = closings;
      checkedQueue = queue.address;
    }
  }

  private void checkAll(CLCommandQueue queue) {
    checkResourcesOpen();
    long localBytes = ownLocalBytes;
    for (Slot slot : slots) {
      if (!slot.isSet) {
        throw new IllegalStateException(slot.parameter + " has not been set");
      }
      localBytes += slot.localBytes;
      if (slot.resource instanceof CLSharedMemory memory) {
        memory.lastUse.usedOn(queue);
      } else if (slot.resource instanceof CLSampler sampler) {
        sampler.lastUse.usedOn(queue);
      }
    }
    for (CLSharedMemory memory : indirect) {
      memory.lastUse.usedOn(queue);
    }
    // That driver reads freed memory if a launch holds the last reference to its kernel.
    if (context.isNvidia) {
      kernelUse.usedOn(queue);
    }
    // Some drivers end the process instead.
    if (localBytes > queue.localMemoryBytes) {
      throw new CLException(
          "kernel "
              + name
              + " needs "
              + localBytes
              + " bytes of local memory, and the device has "
              + queue.localMemoryBytes,
          Errors.OUT_OF_RESOURCES);
    }
  }

  private void checkResourcesOpen() {
    for (Slot slot : slots) {
      if (slot.resource != null && slot.resource.isClosed()) {
        throw closed(slot.parameter, slot.resource);
      }
    }
    for (CLSharedMemory memory : indirect) {
      if (memory.isClosed()) {
        throw closed("kernel " + name, memory);
      }
    }
  }

  /** Sets what another kernel of the same function has. The caller holds that one's lock. */
  void copyFrom(Arguments other) {
    other.checkResourcesOpen();
    for (int i = 0; i < slots.length; i++) {
      Slot from = other.slots[i];
      if (from.resource != null) {
        setResource(i, slots[i], from.resource);
      } else if (from.localBytes != 0) {
        take(i, new LocalMemory(from.localBytes), true);
      } else if (from.numberBytes != 0) {
        setBits(i, slots[i], from.numberBytes, from.numberBits);
      } else if (from.isSet) {
        setBytes(i, slots[i], from.composite);
      }
    }
    if (other.indirect.length > 0) {
      setIndirect(List.of(other.indirect));
    }
  }
}
