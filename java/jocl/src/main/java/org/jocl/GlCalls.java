package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** Sharing with OpenGL. */
final class GlCalls {
  private GlCalls() {}

  static cl_mem clCreateFromGLBuffer(Call call, cl_context context, long flags, int bufobj) {
    return MemoryCalls.created(
        call, OpenCL.clCreateFromGLBuffer(sharing(call, context), flags, bufobj, call.statusOut()));
  }

  static cl_mem clCreateFromGLTexture(
      Call call, cl_context context, long flags, int target, int miplevel, int texture) {
    return MemoryCalls.created(
        call,
        OpenCL.clCreateFromGLTexture(
            sharing(call, context), flags, target, miplevel, texture, call.statusOut()));
  }

  static cl_mem clCreateFromGLTexture2D(
      Call call, cl_context context, long flags, int target, int miplevel, int texture) {
    return MemoryCalls.created(
        call,
        OpenCL.clCreateFromGLTexture2D(
            sharing(call, context), flags, target, miplevel, texture, call.statusOut()));
  }

  static cl_mem clCreateFromGLTexture3D(
      Call call, cl_context context, long flags, int target, int miplevel, int texture) {
    return MemoryCalls.created(
        call,
        OpenCL.clCreateFromGLTexture3D(
            sharing(call, context), flags, target, miplevel, texture, call.statusOut()));
  }

  static cl_mem clCreateFromGLRenderbuffer(
      Call call, cl_context context, long flags, int renderbuffer) {
    return MemoryCalls.created(
        call,
        OpenCL.clCreateFromGLRenderbuffer(
            sharing(call, context), flags, renderbuffer, call.statusOut()));
  }

  static int clGetGLObjectInfo(
      Call call, cl_mem memobj, int[] gl_object_type, int[] gl_object_name) {
    long type = call.slot();
    long name = call.slot();
    Failure.check(OpenCL.clGetGLObjectInfo(shared(call, memobj).address, type, name));
    Reports.put(gl_object_type, call.scratch().getInt(type));
    Reports.put(gl_object_name, call.scratch().getInt(name));
    return CL_SUCCESS;
  }

  static int clGetGLTextureInfo(
      Call call,
      cl_mem memobj,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    Resource texture = shared(call, memobj);
    Info.Question question =
        question(
            call,
            (room, to, size) ->
                OpenCL.clGetGLTextureInfo(texture.address, param_name, room, to, size));
    return Info.get(
        call, question, texture, param_name, param_value_size, param_value, param_value_size_ret);
  }

  static int clEnqueueAcquireGLObjects(
      Call call,
      cl_command_queue command_queue,
      int num_objects,
      cl_mem[] mem_objects,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueAcquireGLObjects(
        sharing(call, command_queue),
        num_objects,
        call.list(num_objects, mem_objects, Kind.MEMORY),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clEnqueueReleaseGLObjects(
      Call call,
      cl_command_queue command_queue,
      int num_objects,
      cl_mem[] mem_objects,
      int num_events_in_wait_list,
      cl_event[] event_wait_list,
      cl_event event) {
    return OpenCL.clEnqueueReleaseGLObjects(
        sharing(call, command_queue),
        num_objects,
        call.list(num_objects, mem_objects, Kind.MEMORY),
        num_events_in_wait_list,
        call.waits(num_events_in_wait_list, event_wait_list),
        call.eventOut(event));
  }

  static int clGetGLContextInfoAPPLE(
      Call call,
      cl_context context,
      long platform_gl_ctx,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    Resource about = call.use(context, Kind.CONTEXT);
    long function = ContextCalls.extension(call, about.address, "clGetGLContextInfoAPPLE");
    Info.Question question =
        question(
            call,
            (room, to, size) ->
                Notices.callC(
                    function, about.address, platform_gl_ctx, param_name, room, to, size));
    return Info.get(
        call, question, about, param_name, param_value_size, param_value, param_value_size_ret);
  }

  /** The last three parameters of a {@code clGet*Info}. The status is in the low 32 bits. */
  private interface Query {
    long ask(long capacity, long value, long sizeOut);
  }

  private static Info.Question question(Call call, Query query) {
    long size = call.slot();
    return (capacity, value) -> {
      int status = (int) query.ask(capacity, value, size);
      return status == CL_SUCCESS ? call.getWord(size, 0) : status;
    };
  }

  private static long sharing(Call call, cl_context context) {
    long address = call.context(context);
    requireSharing(address, CL_INVALID_CONTEXT);
    return address;
  }

  private static long sharing(Call call, cl_command_queue queue) {
    long address = call.queue(queue);
    requireSharing(Queries.word(Shortcuts.QUEUE, address, CL_QUEUE_CONTEXT), CL_INVALID_CONTEXT);
    return address;
  }

  private static Resource shared(Call call, cl_mem handle) {
    Resource memory = call.use(handle, Kind.MEMORY);
    requireSharing(
        Queries.word(Shortcuts.MEMORY, memory.address, CL_MEM_CONTEXT), CL_INVALID_GL_OBJECT);
    return memory;
  }

  /** NVIDIA's driver ends the process without an OpenGL context, and PoCL even with one. */
  private static void requireSharing(long context, int status) {
    if (Queries.isPocl(context)) {
      throw Failure.because(status, "PoCL cannot share objects with OpenGL");
    }
    long[] properties = Queries.words(Shortcuts.CONTEXT, context, CL_CONTEXT_PROPERTIES);
    for (int i = 0; i + 1 < properties.length; i += 2) {
      boolean namesGl =
          properties[i] == CL_GL_CONTEXT_KHR
              || properties[i] == CL_CGL_SHAREGROUP_KHR
              || properties[i] == CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE;
      if (namesGl && properties[i + 1] != 0) {
        return;
      }
    }
    throw Failure.because(status, "the context was not made from an OpenGL context");
  }
}
