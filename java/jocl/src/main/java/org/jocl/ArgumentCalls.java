package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import org.jocl.KernelArguments.Role;

/**
 * Setting a kernel's arguments. Drivers do not guard a kernel against two threads; its monitor
 * does.
 */
final class ArgumentCalls {
  private ArgumentCalls() {}

  /** The most frequent of calls, so a number or a handle gets through without a {@link Call}. */
  static int clSetKernelArg(cl_kernel kernel, int arg_index, long arg_size, Pointer arg_value) {
    Resource target = target(kernel, arg_index);
    if (arg_value == null
        || arg_size < 1
        || arg_size > Long.BYTES
        || arg_size > arg_value.remainingBytes()) {
      return setBytes(target, arg_index, arg_size, arg_value);
    }
    if (arg_value.array != null) {
      long bits = Elements.bits(arg_value.array, arg_value.byteOffset, (int) arg_size);
      return setBits(target, arg_index, (int) arg_size, bits, null);
    }
    if (arg_value.pointers != null && arg_size == Sizeof.POINTER) {
      NativePointerObject handle = arg_value.pointers[Info.firstIndex(arg_value)];
      if (handle instanceof cl_mem && handle.nativePointer != 0) {
        Resource memory = Resource.of(handle, Kind.MEMORY, CL_INVALID_MEM_OBJECT);
        return setBits(target, arg_index, Sizeof.POINTER, memory.address, memory);
      }
    }
    return setBytes(target, arg_index, arg_size, arg_value);
  }

  static int clSetKernelArgSVMPointer(
      Call call, cl_kernel kernel, int arg_index, Pointer arg_value) {
    Resource target = target(kernel, arg_index);
    Pointer value = Pointer.isNull(arg_value) ? null : arg_value;
    long address = value == null ? 0 : SvmCalls.shared(call, value, 0, CL_INVALID_ARG_VALUE);
    synchronized (target) {
      return target
          .arguments()
          .note(
              OpenCL.clSetKernelArgSVMPointer(target.address, arg_index, address),
              arg_index,
              value);
    }
  }

  static int clSetKernelExecInfo(
      Call call, cl_kernel kernel, int param_name, long param_value_size, Pointer param_value) {
    Resource target = call.use(kernel, Kind.KERNEL);
    long value = HostMemory.input(call, param_value, param_value_size, CL_INVALID_VALUE);
    synchronized (target) {
      int status = OpenCL.clSetKernelExecInfo(target.address, param_name, param_value_size, value);
      if (status == CL_SUCCESS && param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        target.arguments().indirect = call.lent();
      }
      return status;
    }
  }

  private static Resource target(cl_kernel kernel, int index) {
    Resource target = Resource.of(kernel, Kind.KERNEL, CL_INVALID_KERNEL);
    if (index < 0 || index >= KernelArguments.MAX_COUNT) {
      throw Failure.of(CL_INVALID_ARG_INDEX);
    }
    return target;
  }

  /** {@code given} is the object that the bits name, if the program passed one. */
  private static int setBits(Resource kernel, int index, int bytes, long bits, Resource given) {
    synchronized (kernel) {
      KernelArguments arguments = kernel.arguments();
      Resource named =
          bytes == Sizeof.POINTER ? named(arguments.role(index), index, bits, given) : null;
      if (named != null && !named.acquire()) {
        throw named.released(named.kind.invalid);
      }
      try {
        if (named != null) {
          kernel.requireSameDriver(named);
        }
        return arguments.note(
            Shortcuts.setKernelArg(kernel.address, index, bytes, bits), index, named);
      } finally {
        if (named != null) {
          named.drop();
        }
      }
    }
  }

  /** A driver follows whatever stands where the kernel takes a handle. */
  private static Resource named(Role role, int index, long bits, Resource given) {
    if (role == Role.VALUE
        || role == Role.LOCAL
        || role == Role.UNKNOWN
        || (role == Role.BUFFER && bits == 0)) {
      return given;
    }
    Kind kind = role == Role.SAMPLER ? Kind.SAMPLER : Kind.MEMORY;
    Resource named = given != null ? given : kind.find(bits);
    if (named == null || named.kind != kind) {
      throw Failure.because(
          kind.invalid,
          "argument "
              + index
              + " takes Pointer.to of a "
              + (kind == Kind.MEMORY ? "cl_mem" : "cl_sampler"));
    }
    return named;
  }

  private static int setBytes(Resource kernel, int index, long bytes, Pointer value) {
    if (bytes < 0 || bytes > Integer.MAX_VALUE) {
      return CL_INVALID_ARG_SIZE;
    }
    try (Call call = new Call()) {
      synchronized (kernel) {
        KernelArguments arguments = kernel.arguments();
        if (Pointer.isNull(value)) {
          requireNullable(arguments.role(index), index, bytes);
          return arguments.note(
              OpenCL.clSetKernelArg(kernel.address, index, bytes, 0), index, bytes);
        }
        long address =
            isVectorOfThree(arguments, index, bytes, value)
                ? HostMemory.padded(call, value, value.remainingBytes(), bytes)
                : HostMemory.input(call, value, bytes, CL_INVALID_ARG_SIZE);
        if (bytes == Sizeof.POINTER) {
          return setBits(kernel, index, Sizeof.POINTER, call.getWord(address, 0), handleIn(value));
        }
        return arguments.note(
            OpenCL.clSetKernelArg(kernel.address, index, bytes, address), index, null);
      }
    }
  }

  /** No value asks for local memory, or sets a buffer to null, where NVIDIA clears any size. */
  private static void requireNullable(Role role, int index, long bytes) {
    if (role == Role.VALUE || role == Role.IMAGE || role == Role.SAMPLER) {
      throw Failure.of(CL_INVALID_ARG_VALUE);
    }
    if (role == Role.BUFFER && bytes != Sizeof.cl_mem) {
      throw Failure.because(CL_INVALID_ARG_SIZE, "argument " + index + " takes Sizeof.cl_mem");
    }
  }

  /** A float3 has the size of four floats, but programs give three. */
  private static boolean isVectorOfThree(
      KernelArguments arguments, int index, long bytes, Pointer value) {
    if (value.array == null
        || bytes != 4L * Memory.elementBytes(value.array)
        || value.remainingBytes() != bytes / 4 * 3) {
      return false;
    }
    String type = arguments.typeName(index);
    return type.isEmpty() || type.endsWith("3");
  }

  private static Resource handleIn(Pointer value) {
    NativePointerObject handle =
        value.pointers == null ? null : value.pointers[Info.firstIndex(value)];
    Kind kind = handle == null || handle.nativePointer == 0 ? null : Kind.of(handle);
    if (kind != null && kind != Kind.MEMORY && kind != Kind.SAMPLER && kind != Kind.QUEUE) {
      throw Failure.because(CL_INVALID_ARG_VALUE, "no kernel takes a " + handle);
    }
    return kind == null ? null : Resource.of(handle, kind, kind.invalid);
  }
}
