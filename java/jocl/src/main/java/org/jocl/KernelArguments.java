package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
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

  private final long kernel;

  /** For each argument a Resource, a Pointer, the bytes of local memory as a Long, or null. */
  private @Nullable Object[] targets = {};

  private @Nullable Role[] roles = {};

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
      try {
        if (targets[i] instanceof Resource resource) {
          call.operand(call.use(resource, CL_INVALID_KERNEL_ARGS));
        } else if (targets[i] instanceof Pointer pointer) {
          call.lend(pointer);
        } else if (targets[i] instanceof Long bytes) {
          localBytes += Math.min(bytes, Integer.MAX_VALUE);
        }
      } catch (Failure released) {
        throw Failure.because(CL_INVALID_KERNEL_ARGS, "argument " + i + " has been released");
      }
    }
    if (localBytes > MIN_LOCAL_BYTES) {
      checkLocal(localBytes, queue);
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
    long space =
        Shortcuts.number(
            Shortcuts.ARGUMENT, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, Integer.BYTES);
    if (space == Shortcuts.NO_NUMBER) {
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
        || note(OpenCL.clSetKernelArg(kernel, index, Sizeof.cl_mem, 0), index, null)
            != CL_SUCCESS) {
      return Role.UNKNOWN;
    }
    boolean takesHandle = Shortcuts.setKernelArg(kernel, index, Sizeof.cl_mem, 0) == CL_SUCCESS;
    return takesHandle ? Role.BUFFER : Role.LOCAL;
  }
}
