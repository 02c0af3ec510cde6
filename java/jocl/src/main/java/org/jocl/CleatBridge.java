package org.jocl;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLDevice;
import cleat.cl.CLEvent;
import cleat.cl.CLImage;
import cleat.cl.CLKernel;
import cleat.cl.CLMemory;
import cleat.cl.CLObject;
import cleat.cl.CLPipe;
import cleat.cl.CLPlatform;
import cleat.cl.CLProgram;
import cleat.cl.CLSampler;
import cleat.internal.CLAccess;
import cleat.internal.Handle;
import java.lang.ref.Reference;
import java.util.function.LongFunction;
import org.jspecify.annotations.NullMarked;

/**
 * Between JOCL's handles and the objects of {@code cleat.cl}. Each result has a reference of its
 * own: close it, or release it, whenever you are done with it.
 *
 * <pre>
 * try (CLContext cl = CleatBridge.toCleat(context);
 *     Engine engine = Engine.wrap(CleatBridge.toCleat(cl, queue))) {
 *   engine.sort(CleatBridge.toCleatBuffer(cl, keys), KeyType.I32);
 * }
 * </pre>
 *
 * <p>A null or released handle gets {@link CLException}, and a closed object {@link
 * IllegalStateException}.
 */
@NullMarked
public final class CleatBridge {
  /** Stands for the queues of {@code cleat.cl}, whose commands this layer does not see. */
  private static final long UNSEEN_QUEUE = -1;

  private CleatBridge() {}

  public static CLPlatform toCleat(cl_platform_id handle) {
    return adopt(handle, Kind.PLATFORM, CLPlatform::adopt);
  }

  public static CLDevice toCleat(cl_device_id handle) {
    return adopt(handle, Kind.DEVICE, CLDevice::adopt);
  }

  public static CLContext toCleat(cl_context handle) {
    return adopt(handle, Kind.CONTEXT, CLContext::adopt);
  }

  public static CLCommandQueue toCleat(CLContext context, cl_command_queue handle) {
    return adopt(handle, Kind.QUEUE, context::adoptQueue);
  }

  public static CLSampler toCleat(CLContext context, cl_sampler handle) {
    return adopt(handle, Kind.SAMPLER, context::adoptSampler);
  }

  /** The program must have been built. */
  public static CLProgram toCleat(CLContext context, cl_program handle) {
    return adopt(handle, Kind.PROGRAM, context::adoptProgram);
  }

  /** Its arguments have to be set anew. */
  public static CLKernel toCleat(CLContext context, cl_kernel handle) {
    return adopt(handle, Kind.KERNEL, context::adoptKernel);
  }

  /** Its queue must have been flushed. */
  public static CLEvent toCleat(CLContext context, cl_event handle) {
    return adopt(handle, Kind.EVENT, context::adoptEvent);
  }

  public static CLBuffer toCleatBuffer(CLContext context, cl_mem handle) {
    return adopt(handle, Kind.MEMORY, context::adoptBuffer);
  }

  public static CLImage toCleatImage(CLContext context, cl_mem handle) {
    return adopt(handle, Kind.MEMORY, context::adoptImage);
  }

  public static CLPipe toCleatPipe(CLContext context, cl_mem handle) {
    return adopt(handle, Kind.MEMORY, context::adoptPipe);
  }

  public static cl_platform_id toJocl(CLPlatform object) {
    return retain(object, Kind.PLATFORM, new cl_platform_id());
  }

  public static cl_device_id toJocl(CLDevice object) {
    return retain(object, Kind.DEVICE, new cl_device_id());
  }

  public static cl_context toJocl(CLContext object) {
    return retain(object, Kind.CONTEXT, new cl_context());
  }

  public static cl_command_queue toJocl(CLCommandQueue object) {
    return retain(object, Kind.QUEUE, new cl_command_queue());
  }

  public static cl_sampler toJocl(CLSampler object) {
    return retain(object, Kind.SAMPLER, new cl_sampler());
  }

  public static cl_program toJocl(CLProgram object) {
    return retain(object, Kind.PROGRAM, new cl_program());
  }

  public static cl_kernel toJocl(CLKernel object) {
    return retain(object, Kind.KERNEL, new cl_kernel());
  }

  public static cl_event toJocl(CLEvent object) {
    return retain(object, Kind.EVENT, new cl_event());
  }

  public static cl_mem toJocl(CLMemory object) {
    return retain(object, Kind.MEMORY, new cl_mem());
  }

  private static <T> T adopt(NativePointerObject handle, Kind kind, LongFunction<T> adoption) {
    // Heap transfers of cleat.cl wait for user events too.
    Tether.expectUserEvents();
    try (Call call = new Call()) {
      Resource resource = call.use(handle, kind);
      if (resource.mirror != null) {
        resource.mirror.beforeCommand(UNSEEN_QUEUE);
      }
      return adoption.apply(resource.address);
    } catch (Failure failure) {
      throw new CLException(failure.describe(), failure.status);
    }
  }

  private static <T extends NativePointerObject> T retain(CLObject object, Kind kind, T handle) {
    Tether.expectUserEvents();
    // A use keeps the object against a close on another thread. Root devices are never closed.
    Handle guard = kind == Kind.PLATFORM || kind == Kind.DEVICE ? null : CLAccess.handle(object);
    Resource resource = null;
    long address = guard == null ? object.handle() : guard.acquire();
    try {
      resource = Resource.borrow(kind, address);
      Failure.check(resource.retain());
      handle.bind(resource);
      return handle;
    } catch (Failure failure) {
      throw new CLException(failure.describe(), failure.status);
    } finally {
      if (resource != null) {
        resource.drop();
      }
      if (guard != null) {
        guard.release();
      }
      Reference.reachabilityFence(object);
    }
  }
}
