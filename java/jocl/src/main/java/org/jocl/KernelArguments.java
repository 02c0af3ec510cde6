package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's arguments point to. A driver keeps only the bare addresses, and follows them at a
 * launch whether or not they are still good. Guarded by the kernel's {@link Resource}.
 */
@NullMarked
final class KernelArguments {
  /** Far more than fit any device's parameter space. */
  static final int MAX_COUNT = 1 << 16;

  /** What a kernel takes an argument for. */
  enum Role {
    BUFFER,
    IMAGE,
    SAMPLER,
    LOCAL,
    VALUE,
    UNKNOWN
  }

  /** Every device of OpenCL's full profile has this much, so less needs no query. */
  private static final long MIN_LOCAL_BYTES = 16 << 10;

  /** Stands for an argument that the driver takes for set, though only a probe has set it. */
  private static final Object PROBED = new Object();

  private final long kernel;

  /** For each argument a Resource, a Pointer, its local bytes as a Long, PROBED, or null. */
  private @Nullable Object[] targets = {};

  private @Nullable Role[] roles = {};

  /** The shared memory that the kernel reaches other than through an argument. */
  List<Pointer> indirect = List.of();

  /** The latest queue that went to {@link Tether#tie} with this kernel. */
  @Nullable Resource tiedQueue;

  KernelArguments(long kernel) {
    this.kernel = kernel;
  }

  /** Notes an argument if the driver has taken it, and returns the driver's status. */
  int note(int status, int index, @Nullable Object target) {
    if (status == CL_SUCCESS && (index < targets.length || target != null)) {
      if (index >= targets.length) {
        targets = Arrays.copyOf(targets, index + 1);
      }
      targets[index] = target;
    }
    return status;
  }

  /** Keeps the arguments alive for a launch. */
  void use(Call call, long queue) {
    long localBytes = 0;
    for (int i = 0; i < targets.length; i++) {
      if (targets[i] instanceof Resource resource) {
        requireAlive(resource, i);
        call.operand(call.use(resource, CL_INVALID_KERNEL_ARGS));
      } else if (targets[i] instanceof Pointer pointer) {
        requireAlive(pointer.resource, i);
        call.lend(pointer);
      } else if (targets[i] instanceof Long bytes) {
        localBytes += Math.min(bytes, Integer.MAX_VALUE);
      } else if (PROBED.equals(targets[i])) {
        throw Failure.of(CL_INVALID_KERNEL_ARGS);
      }
    }
    for (int i = 0; i < indirect.size(); i++) {
      // The kernel may have no more need of what has been freed.
      Pointer pointer = indirect.get(i);
      if (pointer.resource == null || pointer.resource.isAlive()) {
        call.lend(pointer);
      }
    }
    if (localBytes > MIN_LOCAL_BYTES) {
      checkLocal(localBytes, queue);
    }
  }

  private static void requireAlive(@Nullable Resource target, int index) {
    if (target != null && !target.isAlive()) {
      throw Failure.because(CL_INVALID_KERNEL_ARGS, "argument " + index + " has been released");
    }
  }

  /** PoCL does not check, and ends the process as the kernel starts. */
  private static void checkLocal(long bytes, long queue) {
    long device = Queries.word(Shortcuts.QUEUE, queue, CL_QUEUE_DEVICE);
    long most = Queries.word(Shortcuts.DEVICE, device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (most > 0 && bytes > most) {
      throw Failure.because(
          CL_OUT_OF_RESOURCES,
          "the arguments take more than the device's " + most + " bytes of local memory");
    }
  }

  String typeName(int index) {
    return Queries.text(Shortcuts.ARGUMENT, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  }

  /** Finding out may unset a buffer argument, so a caller must be about to set it. */
  Role role(int index) {
    if (index >= roles.length) {
      roles = Arrays.copyOf(roles, index + 1);
    }
    Role role = roles[index];
    if (role == null) {
      roles[index] = role = askRole(index);
    }
    return role;
  }

  private Role askRole(int index) {
    int space = Queries.integer(Shortcuts.ARGUMENT, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (space == 0) {
      return probeRole(index);
    }
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
      return Role.LOCAL;
    }
    String type = typeName(index);
    if (type.equals("sampler_t")) {
      return Role.SAMPLER;
    }
    if (type.matches("image[123]d\\w*_t")) {
      return Role.IMAGE;
    }
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT
        ? Role.BUFFER
        : Role.VALUE;
  }

  /**
   * PoCL and NVIDIA's driver may withhold the types. Both take no value for buffers and local
   * memory alone, and of those a null handle for buffers alone.
   */
  private Role probeRole(int index) {
    long context = Queries.word(Shortcuts.KERNEL, kernel, CL_KERNEL_CONTEXT);
    if (!(Queries.isPocl(context) || Queries.isNvidia(context))
        || !probe(OpenCL.clSetKernelArg(kernel, index, Sizeof.cl_mem, 0), index)) {
      return Role.UNKNOWN;
    }
    boolean takesHandle = probe(Shortcuts.setKernelArg(kernel, index, Sizeof.cl_mem, 0), index);
    return takesHandle ? Role.BUFFER : Role.LOCAL;
  }

  private boolean probe(int status, int index) {
    return Failure.unlessShortage(note(status, index, PROBED)) == CL_SUCCESS;
  }
}
