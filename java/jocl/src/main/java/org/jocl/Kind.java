package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The kinds of object that a driver owns. */
@NullMarked
@SuppressWarnings("ImmutableEnumChecker") // Each keeps its live objects.
enum Kind {
  PLATFORM("Platform", CL_INVALID_PLATFORM, true),
  DEVICE("Device", CL_INVALID_DEVICE, true),
  CONTEXT("Context", CL_INVALID_CONTEXT, true),
  QUEUE("Command queue", CL_INVALID_COMMAND_QUEUE, true),
  MEMORY("Memory object", CL_INVALID_MEM_OBJECT, true),
  PROGRAM("Program", CL_INVALID_PROGRAM, true),
  SAMPLER("Sampler", CL_INVALID_SAMPLER, true),
  KERNEL("Kernel", CL_INVALID_KERNEL, false),
  EVENT("Event", CL_INVALID_EVENT, false),
  SVM("Shared virtual memory", CL_INVALID_VALUE, false);

  final String noun;

  /** The error for a null or released handle. */
  final int invalid;

  /** By address, for the kinds that can come back as a bare address: from a query, say. */
  private final @Nullable Map<Long, Resource> live;

  Kind(String noun, int invalid, boolean indexed) {
    this.noun = noun;
    this.invalid = invalid;
    live = indexed ? new ConcurrentHashMap<>() : null;
  }

  @Nullable Resource find(long address) {
    return live == null ? null : live.get(address);
  }

  void remember(Resource resource) {
    if (live != null) {
      live.put(resource.address, resource);
    }
  }

  void forget(Resource resource) {
    if (live != null) {
      live.remove(resource.address, resource);
    }
  }

  /** Null for what is no handle. */
  static @Nullable Kind of(NativePointerObject handle) {
    for (Kind kind : values()) {
      if (!(handle instanceof Pointer) && kind.newHandle().getClass() == handle.getClass()) {
        return kind;
      }
    }
    return null;
  }

  NativePointerObject newHandle() {
    return switch (this) {
      case PLATFORM -> new cl_platform_id();
      case DEVICE -> new cl_device_id();
      case CONTEXT -> new cl_context();
      case QUEUE -> new cl_command_queue();
      case MEMORY -> new cl_mem();
      case PROGRAM -> new cl_program();
      case SAMPLER -> new cl_sampler();
      case KERNEL -> new cl_kernel();
      case EVENT -> new cl_event();
      case SVM -> new Pointer();
    };
  }

  int retain(long address) {
    return switch (this) {
      case DEVICE -> OpenCL.clRetainDevice(address);
      case CONTEXT -> OpenCL.clRetainContext(address);
      case QUEUE -> OpenCL.clRetainCommandQueue(address);
      case MEMORY -> OpenCL.clRetainMemObject(address);
      case PROGRAM -> OpenCL.clRetainProgram(address);
      case SAMPLER -> OpenCL.clRetainSampler(address);
      case KERNEL -> OpenCL.clRetainKernel(address);
      case EVENT -> OpenCL.clRetainEvent(address);
      case PLATFORM, SVM -> CL_SUCCESS;
    };
  }

  int release(long address) {
    return switch (this) {
      case DEVICE -> OpenCL.clReleaseDevice(address);
      case CONTEXT -> OpenCL.clReleaseContext(address);
      case QUEUE -> OpenCL.clReleaseCommandQueue(address);
      case MEMORY -> OpenCL.clReleaseMemObject(address);
      case PROGRAM -> OpenCL.clReleaseProgram(address);
      case SAMPLER -> OpenCL.clReleaseSampler(address);
      case KERNEL -> OpenCL.clReleaseKernel(address);
      case EVENT -> OpenCL.clReleaseEvent(address);
      case PLATFORM, SVM -> CL_SUCCESS;
    };
  }
}
