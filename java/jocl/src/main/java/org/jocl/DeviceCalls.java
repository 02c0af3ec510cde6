package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;

/** Platforms and devices. */
final class DeviceCalls {
  private DeviceCalls() {}

  static int clGetPlatformIDs(
      Call call, int num_entries, cl_platform_id[] platforms, int[] num_platforms) {
    Listing list = new Listing(call, num_entries, platforms);
    int status = OpenCL.clGetPlatformIDs(list.capacity, list.handlesOut, list.countOut);
    return list.found(status, Kind.PLATFORM, num_platforms);
  }

  static int clGetPlatformInfo(
      Call call,
      cl_platform_id platform,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.PLATFORM,
        orFirst(call, platform),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clUnloadPlatformCompiler(Call call, cl_platform_id platform) {
    return OpenCL.clUnloadPlatformCompiler(orFirst(call, platform).address);
  }

  static int clUnloadCompiler() {
    return OpenCL.clUnloadCompiler();
  }

  static int clGetDeviceIDs(
      Call call,
      cl_platform_id platform,
      long device_type,
      int num_entries,
      cl_device_id[] devices,
      int[] num_devices) {
    Listing list = new Listing(call, num_entries, devices);
    int status =
        OpenCL.clGetDeviceIDs(
            orFirst(call, platform).address,
            device_type,
            list.capacity,
            list.handlesOut,
            list.countOut);
    return list.found(status, Kind.DEVICE, num_devices);
  }

  static int clGetDeviceInfo(
      Call call,
      cl_device_id device,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.DEVICE,
        call.use(device, Kind.DEVICE),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clCreateSubDevices(
      Call call,
      cl_device_id in_device,
      cl_device_partition_property properties,
      int num_devices,
      cl_device_id[] out_devices,
      int[] num_devices_ret) {
    Listing list = new Listing(call, num_devices, out_devices);
    // A list of counts ends with a zero of its own.
    long scheme =
        properties == null
            ? 0
            : call.scratch()
                .words(Arrays.copyOf(properties.words(), properties.words().length + 1));
    int status =
        OpenCL.clCreateSubDevices(
            call.device(in_device), scheme, list.capacity, list.handlesOut, list.countOut);
    return list.created(status, Kind.DEVICE, num_devices_ret);
  }

  /** The usual OpenCL loader takes a null platform for the first one. */
  private static Resource orFirst(Call call, cl_platform_id platform) {
    if (platform != null && platform.nativePointer != 0) {
      return call.use(platform, Kind.PLATFORM);
    }
    long[] all = Queries.platforms();
    if (all.length == 0) {
      throw Failure.of(CL_INVALID_PLATFORM);
    }
    return Resource.borrow(Kind.PLATFORM, all[0]);
  }
}
