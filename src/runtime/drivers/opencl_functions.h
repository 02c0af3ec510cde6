/* Every function of the dispatch table but Direct3D's, in the table's order. The includer defines:
 *   STATUS(name, parameter types...)          returns a code, and goes to the driver of its first argument
 *   OBJECT(result, name, parameter types...)  the same, but leaves its code in one more parameter, a cl_int *
 *   SPECIAL(name)                             is written by hand */

/* OpenCL 1.0 */
SPECIAL(clGetPlatformIDs)
STATUS(clGetPlatformInfo, cl_platform_id, cl_platform_info, size_t, void *, size_t *)
STATUS(clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
STATUS(clGetDeviceInfo, cl_device_id, cl_device_info, size_t, void *, size_t *)
SPECIAL(clCreateContext)
SPECIAL(clCreateContextFromType)
STATUS(clRetainContext, cl_context)
STATUS(clReleaseContext, cl_context)
STATUS(clGetContextInfo, cl_context, cl_context_info, size_t, void *, size_t *)
OBJECT(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id, cl_command_queue_properties)
STATUS(clRetainCommandQueue, cl_command_queue)
STATUS(clReleaseCommandQueue, cl_command_queue)
STATUS(clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info, size_t, void *, size_t *)
STATUS(clSetCommandQueueProperty, cl_command_queue, cl_command_queue_properties, cl_bool, cl_command_queue_properties *)
OBJECT(cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *)
OBJECT(cl_mem, clCreateImage2D, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, void *)
OBJECT(cl_mem, clCreateImage3D, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, size_t,
       size_t, void *)
STATUS(clRetainMemObject, cl_mem)
STATUS(clReleaseMemObject, cl_mem)
STATUS(clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *)
STATUS(clGetMemObjectInfo, cl_mem, cl_mem_info, size_t, void *, size_t *)
STATUS(clGetImageInfo, cl_mem, cl_image_info, size_t, void *, size_t *)
OBJECT(cl_sampler, clCreateSampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode)
STATUS(clRetainSampler, cl_sampler)
STATUS(clReleaseSampler, cl_sampler)
STATUS(clGetSamplerInfo, cl_sampler, cl_sampler_info, size_t, void *, size_t *)
OBJECT(cl_program, clCreateProgramWithSource, cl_context, cl_uint, const char **, const size_t *)
OBJECT(cl_program, clCreateProgramWithBinary, cl_context, cl_uint, const cl_device_id *, const size_t *,
       const unsigned char **, cl_int *)
STATUS(clRetainProgram, cl_program)
STATUS(clReleaseProgram, cl_program)
SPECIAL(clBuildProgram)
SPECIAL(clUnloadCompiler)
STATUS(clGetProgramInfo, cl_program, cl_program_info, size_t, void *, size_t *)
STATUS(clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *)
OBJECT(cl_kernel, clCreateKernel, cl_program, const char *)
STATUS(clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *)
STATUS(clRetainKernel, cl_kernel)
STATUS(clReleaseKernel, cl_kernel)
STATUS(clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)
STATUS(clGetKernelInfo, cl_kernel, cl_kernel_info, size_t, void *, size_t *)
STATUS(clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, size_t *)
SPECIAL(clWaitForEvents)
STATUS(clGetEventInfo, cl_event, cl_event_info, size_t, void *, size_t *)
STATUS(clRetainEvent, cl_event)
STATUS(clReleaseEvent, cl_event)
STATUS(clGetEventProfilingInfo, cl_event, cl_profiling_info, size_t, void *, size_t *)
STATUS(clFlush, cl_command_queue)
STATUS(clFinish, cl_command_queue)
STATUS(clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueReadImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, void *,
       cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueWriteImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t,
       const void *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueCopyImage, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *, cl_uint,
       const cl_event *, cl_event *)
STATUS(clEnqueueCopyImageToBuffer, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t, cl_uint,
       const cl_event *, cl_event *)
STATUS(clEnqueueCopyBufferToImage, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *, cl_uint,
       const cl_event *, cl_event *)
OBJECT(void *, clEnqueueMapBuffer, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint,
       const cl_event *, cl_event *)
OBJECT(void *, clEnqueueMapImage, cl_command_queue, cl_mem, cl_bool, cl_map_flags, const size_t *, const size_t *,
       size_t *, size_t *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *,
       cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueTask, cl_command_queue, cl_kernel, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueNativeKernel, cl_command_queue, native_kernel, void *, size_t, cl_uint, const cl_mem *, const void **,
       cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueMarker, cl_command_queue, cl_event *)
STATUS(clEnqueueWaitForEvents, cl_command_queue, cl_uint, const cl_event *)
STATUS(clEnqueueBarrier, cl_command_queue)
SPECIAL(clGetExtensionFunctionAddress)

/* GL sharing */
OBJECT(cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint)
OBJECT(cl_mem, clCreateFromGLTexture2D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)
OBJECT(cl_mem, clCreateFromGLTexture3D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)
OBJECT(cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, cl_GLuint)
STATUS(clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *)
STATUS(clGetGLTextureInfo, cl_mem, cl_gl_texture_info, size_t, void *, size_t *)
STATUS(clEnqueueAcquireGLObjects, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueReleaseGLObjects, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
SPECIAL(clGetGLContextInfoKHR)

/* OpenCL 1.1 */
STATUS(clSetEventCallback, cl_event, cl_int, event_callback, void *)
OBJECT(cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *)
STATUS(clSetMemObjectDestructorCallback, cl_mem, memory_callback, void *)
OBJECT(cl_event, clCreateUserEvent, cl_context)
STATUS(clSetUserEventStatus, cl_event, cl_int)
STATUS(clEnqueueReadBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, const size_t *,
       size_t, size_t, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueWriteBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, const size_t *,
       size_t, size_t, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueCopyBufferRect, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *,
       size_t, size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *)
STATUS(clCreateSubDevicesEXT, cl_device_id, const cl_device_partition_property_ext *, cl_uint, cl_device_id *,
       cl_uint *)
STATUS(clRetainDeviceEXT, cl_device_id)
STATUS(clReleaseDeviceEXT, cl_device_id)
OBJECT(cl_event, clCreateEventFromGLsyncKHR, cl_context, cl_GLsync)

/* OpenCL 1.2 */
STATUS(clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *)
STATUS(clRetainDevice, cl_device_id)
STATUS(clReleaseDevice, cl_device_id)
OBJECT(cl_mem, clCreateImage, cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *)
OBJECT(cl_program, clCreateProgramWithBuiltInKernels, cl_context, cl_uint, const cl_device_id *, const char *)
SPECIAL(clCompileProgram)
SPECIAL(clLinkProgram)
STATUS(clUnloadPlatformCompiler, cl_platform_id)
STATUS(clGetKernelArgInfo, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *)
STATUS(clEnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueFillImage, cl_command_queue, cl_mem, const void *, const size_t *, const size_t *, cl_uint,
       const cl_event *, cl_event *)
STATUS(clEnqueueMigrateMemObjects, cl_command_queue, cl_uint, const cl_mem *, cl_mem_migration_flags, cl_uint,
       const cl_event *, cl_event *)
STATUS(clEnqueueMarkerWithWaitList, cl_command_queue, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueBarrierWithWaitList, cl_command_queue, cl_uint, const cl_event *, cl_event *)
SPECIAL(clGetExtensionFunctionAddressForPlatform)
OBJECT(cl_mem, clCreateFromGLTexture, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)
OBJECT(cl_mem, clCreateFromEGLImageKHR, cl_context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
       const cl_egl_image_properties_khr *)
STATUS(clEnqueueAcquireEGLObjectsKHR, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueReleaseEGLObjectsKHR, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
OBJECT(cl_event, clCreateEventFromEGLSyncKHR, cl_context, CLeglSyncKHR, CLeglDisplayKHR)

/* OpenCL 2.0 */
OBJECT(cl_command_queue, clCreateCommandQueueWithProperties, cl_context, cl_device_id, const cl_queue_properties *)
OBJECT(cl_mem, clCreatePipe, cl_context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *)
STATUS(clGetPipeInfo, cl_mem, cl_pipe_info, size_t, void *, size_t *)
SPECIAL(clSVMAlloc)
SPECIAL(clSVMFree)
STATUS(clEnqueueSVMFree, cl_command_queue, cl_uint, void **, free_callback, void *, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueSVMMemcpy, cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueSVMMemFill, cl_command_queue, void *, const void *, size_t, size_t, cl_uint, const cl_event *,
       cl_event *)
STATUS(clEnqueueSVMMap, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, cl_uint, const cl_event *, cl_event *)
STATUS(clEnqueueSVMUnmap, cl_command_queue, void *, cl_uint, const cl_event *, cl_event *)
OBJECT(cl_sampler, clCreateSamplerWithProperties, cl_context, const cl_sampler_properties *)
STATUS(clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)
STATUS(clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *)
STATUS(clGetKernelSubGroupInfoKHR, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t, const void *, size_t,
       void *, size_t *)

/* OpenCL 2.1 */
OBJECT(cl_kernel, clCloneKernel, cl_kernel)
OBJECT(cl_program, clCreateProgramWithIL, cl_context, const void *, size_t)
STATUS(clEnqueueSVMMigrateMem, cl_command_queue, cl_uint, const void **, const size_t *, cl_mem_migration_flags,
       cl_uint, const cl_event *, cl_event *)
STATUS(clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)
STATUS(clGetHostTimer, cl_device_id, cl_ulong *)
STATUS(clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t, const void *, size_t, void *,
       size_t *)
STATUS(clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue)

/* OpenCL 2.2 */
STATUS(clSetProgramReleaseCallback, cl_program, program_callback, void *)
STATUS(clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *)

/* OpenCL 3.0 */
OBJECT(cl_mem, clCreateBufferWithProperties, cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *)
OBJECT(cl_mem, clCreateImageWithProperties, cl_context, const cl_mem_properties *, cl_mem_flags,
       const cl_image_format *, const cl_image_desc *, void *)
STATUS(clSetContextDestructorCallback, cl_context, context_callback, void *)
