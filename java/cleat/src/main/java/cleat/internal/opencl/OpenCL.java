package cleat.internal.opencl;

import cleat.internal.NativeLibrary;

/**
 * OpenCL's functions as C has them, unchecked: handles and pointers are {@code long}, and nothing
 * throws. The build writes the C side from these declarations.
 */
public final class OpenCL {
  static {
    NativeLibrary.isAvailable();
  }

  private OpenCL() {}

  // OpenCL 1.0

  public static native int clGetPlatformIDs(int capacity, long platforms, long numPlatforms);

  public static native int clGetPlatformInfo(
      long platform, int param, long capacity, long value, long sizeOut);

  public static native int clGetDeviceIDs(
      long platform, long deviceType, int capacity, long devices, long deviceCount);

  public static native int clGetDeviceInfo(
      long device, int param, long capacity, long value, long sizeOut);

  public static native long clCreateContext(
      long properties, int deviceCount, long devices, long callback, long token, long statusOut);

  public static native long clCreateContextFromType(
      long properties, long deviceType, long callback, long token, long statusOut);

  public static native int clRetainContext(long context);

  public static native int clReleaseContext(long context);

  public static native int clGetContextInfo(
      long context, int param, long capacity, long value, long sizeOut);

  public static native long clCreateCommandQueue(
      long context, long device, long properties, long statusOut);

  public static native int clRetainCommandQueue(long queue);

  public static native int clReleaseCommandQueue(long queue);

  public static native int clGetCommandQueueInfo(
      long queue, int param, long capacity, long value, long sizeOut);

  public static native int clSetCommandQueueProperty(
      long queue, long properties, int enable, long oldProperties);

  public static native long clCreateBuffer(
      long context, long flags, long size, long host, long statusOut);

  public static native long clCreateImage2D(
      long context,
      long flags,
      long format,
      long width,
      long height,
      long rowPitch,
      long host,
      long statusOut);

  public static native long clCreateImage3D(
      long context,
      long flags,
      long format,
      long width,
      long height,
      long depth,
      long rowPitch,
      long slicePitch,
      long host,
      long statusOut);

  public static native int clRetainMemObject(long memory);

  public static native int clReleaseMemObject(long memory);

  public static native int clGetSupportedImageFormats(
      long context, long flags, int type, int capacity, long formats, long numImageFormats);

  public static native int clGetMemObjectInfo(
      long memory, int param, long capacity, long value, long sizeOut);

  public static native int clGetImageInfo(
      long image, int param, long capacity, long value, long sizeOut);

  public static native long clCreateSampler(
      long context, int normalizedCoords, int addressingMode, int filterMode, long statusOut);

  public static native int clRetainSampler(long sampler);

  public static native int clReleaseSampler(long sampler);

  public static native int clGetSamplerInfo(
      long sampler, int param, long capacity, long value, long sizeOut);

  public static native long clCreateProgramWithSource(
      long context, int count, long strings, long lengths, long statusOut);

  public static native long clCreateProgramWithBinary(
      long context,
      int deviceCount,
      long devices,
      long lengths,
      long binaries,
      long binaryStatus,
      long statusOut);

  public static native int clRetainProgram(long program);

  public static native int clReleaseProgram(long program);

  public static native int clBuildProgram(
      long program, int deviceCount, long devices, long options, long callback, long token);

  public static native int clUnloadCompiler();

  public static native int clGetProgramInfo(
      long program, int param, long capacity, long value, long sizeOut);

  public static native int clGetProgramBuildInfo(
      long program, long device, int param, long capacity, long value, long sizeOut);

  public static native long clCreateKernel(long program, long kernelName, long statusOut);

  public static native int clCreateKernelsInProgram(
      long program, int numKernels, long kernels, long numKernelsOut);

  public static native int clRetainKernel(long kernel);

  public static native int clReleaseKernel(long kernel);

  public static native int clSetKernelArg(long kernel, int index, long size, long value);

  public static native int clGetKernelInfo(
      long kernel, int param, long capacity, long value, long sizeOut);

  public static native int clGetKernelWorkGroupInfo(
      long kernel, long device, int param, long capacity, long value, long sizeOut);

  public static native int clWaitForEvents(int numEvents, long eventList);

  public static native int clGetEventInfo(
      long event, int param, long capacity, long value, long sizeOut);

  public static native int clRetainEvent(long event);

  public static native int clReleaseEvent(long event);

  public static native int clGetEventProfilingInfo(
      long event, int param, long capacity, long value, long sizeOut);

  public static native int clFlush(long queue);

  public static native int clFinish(long queue);

  public static native int clEnqueueReadBuffer(
      long queue,
      long buffer,
      int blocking,
      long offset,
      long size,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueWriteBuffer(
      long queue,
      long buffer,
      int blocking,
      long offset,
      long size,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueCopyBuffer(
      long queue,
      long srcBuffer,
      long dstBuffer,
      long srcOffset,
      long dstOffset,
      long size,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueReadImage(
      long queue,
      long image,
      int blocking,
      long origin,
      long region,
      long rowPitch,
      long slicePitch,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueWriteImage(
      long queue,
      long image,
      int blocking,
      long origin,
      long region,
      long inputRowPitch,
      long inputSlicePitch,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueCopyImage(
      long queue,
      long srcImage,
      long dstImage,
      long srcOrigin,
      long dstOrigin,
      long region,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueCopyImageToBuffer(
      long queue,
      long srcImage,
      long dstBuffer,
      long srcOrigin,
      long region,
      long dstOffset,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueCopyBufferToImage(
      long queue,
      long srcBuffer,
      long dstImage,
      long srcOffset,
      long dstOrigin,
      long region,
      int waitCount,
      long waits,
      long eventOut);

  public static native long clEnqueueMapBuffer(
      long queue,
      long buffer,
      int blocking,
      long mapFlags,
      long offset,
      long size,
      int waitCount,
      long waits,
      long eventOut,
      long statusOut);

  public static native long clEnqueueMapImage(
      long queue,
      long image,
      int blocking,
      long mapFlags,
      long origin,
      long region,
      long rowPitch,
      long slicePitch,
      int waitCount,
      long waits,
      long eventOut,
      long statusOut);

  public static native int clEnqueueUnmapMemObject(
      long queue, long memory, long mappedPtr, int waitCount, long waits, long eventOut);

  public static native int clEnqueueNDRangeKernel(
      long queue,
      long kernel,
      int workDim,
      long globalWorkOffset,
      long globalWorkSize,
      long localWorkSize,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueTask(
      long queue, long kernel, int waitCount, long waits, long eventOut);

  public static native int clEnqueueNativeKernel(
      long queue,
      long callback,
      long args,
      long cbArgs,
      int numMemObjects,
      long memList,
      long argsMemLoc,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueMarker(long queue, long eventOut);

  public static native int clEnqueueWaitForEvents(long queue, int numEvents, long eventList);

  public static native int clEnqueueBarrier(long queue);

  public static native long clGetExtensionFunctionAddress(long funcName);

  // GL sharing

  public static native long clCreateFromGLBuffer(
      long context, long flags, int bufobj, long statusOut);

  public static native long clCreateFromGLTexture2D(
      long context, long flags, int target, int miplevel, int texture, long statusOut);

  public static native long clCreateFromGLTexture3D(
      long context, long flags, int target, int miplevel, int texture, long statusOut);

  public static native long clCreateFromGLRenderbuffer(
      long context, long flags, int renderbuffer, long statusOut);

  public static native int clGetGLObjectInfo(long memory, long glObjectType, long glObjectName);

  public static native int clGetGLTextureInfo(
      long memory, int param, long capacity, long value, long sizeOut);

  public static native int clEnqueueAcquireGLObjects(
      long queue, int numObjects, long memObjects, int waitCount, long waits, long eventOut);

  public static native int clEnqueueReleaseGLObjects(
      long queue, int numObjects, long memObjects, int waitCount, long waits, long eventOut);

  public static native int clGetGLContextInfoKHR(
      long properties, int param, long capacity, long value, long sizeOut);

  // OpenCL 1.1

  public static native int clSetEventCallback(
      long event, int commandExecCallbackType, long callback, long token);

  public static native long clCreateSubBuffer(
      long buffer, long flags, int bufferCreateType, long bufferCreateInfo, long statusOut);

  public static native int clSetMemObjectDestructorCallback(long memory, long callback, long token);

  public static native long clCreateUserEvent(long context, long statusOut);

  public static native int clSetUserEventStatus(long event, int executionStatus);

  public static native int clEnqueueReadBufferRect(
      long queue,
      long buffer,
      int blocking,
      long bufferOrigin,
      long hostOrigin,
      long region,
      long bufferRowPitch,
      long bufferSlicePitch,
      long hostRowPitch,
      long hostSlicePitch,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueWriteBufferRect(
      long queue,
      long buffer,
      int blocking,
      long bufferOrigin,
      long hostOrigin,
      long region,
      long bufferRowPitch,
      long bufferSlicePitch,
      long hostRowPitch,
      long hostSlicePitch,
      long host,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueCopyBufferRect(
      long queue,
      long srcBuffer,
      long dstBuffer,
      long srcOrigin,
      long dstOrigin,
      long region,
      long srcRowPitch,
      long srcSlicePitch,
      long dstRowPitch,
      long dstSlicePitch,
      int waitCount,
      long waits,
      long eventOut);

  public static native long clCreateEventFromGLsyncKHR(long context, long sync, long statusOut);

  // OpenCL 1.2

  public static native int clCreateSubDevices(
      long inDevice, long properties, int deviceCount, long outDevices, long numDevicesOut);

  public static native int clRetainDevice(long device);

  public static native int clReleaseDevice(long device);

  public static native long clCreateImage(
      long context, long flags, long format, long desc, long host, long statusOut);

  public static native long clCreateProgramWithBuiltInKernels(
      long context, int deviceCount, long devices, long kernelNames, long statusOut);

  public static native int clCompileProgram(
      long program,
      int deviceCount,
      long devices,
      long options,
      int numInputHeaders,
      long inputHeaders,
      long headerIncludeNames,
      long callback,
      long token);

  public static native long clLinkProgram(
      long context,
      int deviceCount,
      long devices,
      long options,
      int numInputPrograms,
      long inputPrograms,
      long callback,
      long token,
      long statusOut);

  public static native int clUnloadPlatformCompiler(long platform);

  public static native int clGetKernelArgInfo(
      long kernel, int indx, int param, long capacity, long value, long sizeOut);

  public static native int clEnqueueFillBuffer(
      long queue,
      long buffer,
      long pattern,
      long patternSize,
      long offset,
      long size,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueFillImage(
      long queue,
      long image,
      long fillColor,
      long origin,
      long region,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueMigrateMemObjects(
      long queue,
      int numMemObjects,
      long memObjects,
      long flags,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueMarkerWithWaitList(
      long queue, int waitCount, long waits, long eventOut);

  public static native int clEnqueueBarrierWithWaitList(
      long queue, int waitCount, long waits, long eventOut);

  public static native long clGetExtensionFunctionAddressForPlatform(long platform, long funcName);

  public static native long clCreateFromGLTexture(
      long context, long flags, int target, int miplevel, int texture, long statusOut);

  public static native long clCreateFromEGLImageKHR(
      long context, long egldisplay, long eglimage, long flags, long properties, long statusOut);

  public static native int clEnqueueAcquireEGLObjectsKHR(
      long queue, int numObjects, long memObjects, int waitCount, long waits, long eventOut);

  public static native int clEnqueueReleaseEGLObjectsKHR(
      long queue, int numObjects, long memObjects, int waitCount, long waits, long eventOut);

  public static native long clCreateEventFromEGLSyncKHR(
      long context, long sync, long display, long statusOut);

  // OpenCL 2.0

  public static native long clCreateCommandQueueWithProperties(
      long context, long device, long properties, long statusOut);

  public static native long clCreatePipe(
      long context, long flags, int packetSize, int maxPackets, long properties, long statusOut);

  public static native int clGetPipeInfo(
      long pipe, int param, long capacity, long value, long sizeOut);

  public static native long clSVMAlloc(long context, long flags, long size, int alignment);

  public static native void clSVMFree(long context, long svmPointer);

  public static native int clEnqueueSVMFree(
      long queue,
      int numSvmPointers,
      long svmPointers,
      long callback,
      long token,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueSVMMemcpy(
      long queue,
      int blocking,
      long dstPtr,
      long srcPtr,
      long size,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueSVMMemFill(
      long queue,
      long svmPtr,
      long pattern,
      long patternSize,
      long size,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueSVMMap(
      long queue,
      int blocking,
      long flags,
      long svmPtr,
      long size,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clEnqueueSVMUnmap(
      long queue, long svmPtr, int waitCount, long waits, long eventOut);

  public static native long clCreateSamplerWithProperties(
      long context, long samplerProperties, long statusOut);

  public static native int clSetKernelArgSVMPointer(long kernel, int index, long value);

  public static native int clSetKernelExecInfo(long kernel, int param, long capacity, long value);

  public static native int clGetKernelSubGroupInfoKHR(
      long inKernel,
      long inDevice,
      int param,
      long inputValueSize,
      long inputValue,
      long capacity,
      long value,
      long sizeOut);

  // OpenCL 2.1

  public static native long clCloneKernel(long sourceKernel, long statusOut);

  public static native long clCreateProgramWithIL(
      long context, long il, long length, long statusOut);

  public static native int clEnqueueSVMMigrateMem(
      long queue,
      int numSvmPointers,
      long svmPointers,
      long sizes,
      long flags,
      int waitCount,
      long waits,
      long eventOut);

  public static native int clGetDeviceAndHostTimer(
      long device, long deviceTimestamp, long hostTimestamp);

  public static native int clGetHostTimer(long device, long hostTimestamp);

  public static native int clGetKernelSubGroupInfo(
      long kernel,
      long device,
      int param,
      long inputValueSize,
      long inputValue,
      long capacity,
      long value,
      long sizeOut);

  public static native int clSetDefaultDeviceCommandQueue(long context, long device, long queue);

  // OpenCL 2.2

  public static native int clSetProgramReleaseCallback(long program, long callback, long token);

  public static native int clSetProgramSpecializationConstant(
      long program, int specId, long specSize, long specValue);

  // OpenCL 3.0

  public static native long clCreateBufferWithProperties(
      long context, long properties, long flags, long size, long host, long statusOut);

  public static native long clCreateImageWithProperties(
      long context, long properties, long flags, long format, long desc, long host, long statusOut);

  public static native int clSetContextDestructorCallback(long context, long callback, long token);
}
