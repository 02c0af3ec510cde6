package org.jocl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.*;

import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Callbacks.Mode;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.SubDevices;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Contexts. */
final class ContextCalls {
  private ContextCalls() {}

  static cl_context clCreateContext(
      Call call,
      cl_context_properties properties,
      int num_devices,
      cl_device_id[] devices,
      CreateContextFunction pfn_notify,
      Object user_data) {
    long list = call.list(num_devices, devices, Kind.DEVICE);
    long words =
        checked(call, properties, list == 0 || num_devices == 0 ? 0 : call.getWord(list, 0));
    long callback = pfn_notify == null ? 0 : Callbacks.CONTEXT_ERROR;
    long[] parts =
        IntStream.range(0, list == 0 ? 0 : num_devices)
            .mapToLong(i -> call.getWord(list, i))
            .filter(Queries::isSubDeviceOfPocl)
            .toArray();
    cl_context context =
        create(
            call,
            pfn_notify,
            user_data,
            token ->
                OpenCL.clCreateContext(
                    words, num_devices, list, callback, token, call.statusOut()));
    for (long part : parts) {
      // Should this fail, the context is as good as JOCL's.
      SubDevices.keepFor(context.nativePointer, part);
    }
    return context;
  }

  static cl_context clCreateContextFromType(
      Call call,
      cl_context_properties properties,
      long device_type,
      CreateContextFunction pfn_notify,
      Object user_data) {
    long words = checked(call, properties, 0);
    long callback = pfn_notify == null ? 0 : Callbacks.CONTEXT_ERROR;
    return create(
        call,
        pfn_notify,
        user_data,
        token ->
            OpenCL.clCreateContextFromType(words, device_type, callback, token, call.statusOut()));
  }

  static int clGetContextInfo(
      Call call,
      cl_context context,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.CONTEXT,
        call.use(context, Kind.CONTEXT),
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clSetPrintfCallback(
      Call call, cl_context context, PrintfCallbackFunction pfn_notify, Object user_data) {
    Resource owner = call.use(context, Kind.CONTEXT);
    long function = extension(call, owner.address, "clSetPrintfCallback");
    if (pfn_notify == null) {
      return CL_INVALID_VALUE;
    }
    Callbacks.Handler handler =
        (unused, length, text) -> {
          byte[] bytes = new byte[(int) length];
          Memory.copyToArray(text, bytes, 0, length);
          pfn_notify.function(context, bytes.length, new String(bytes, UTF_8), user_data);
        };
    long token = Notices.register(Mode.AWAITED_REPEATED, handler);
    owner.atEnd(() -> Callbacks.cancel(token));
    // The two callbacks have the same parameters: a handle, a count and a pointer.
    return (int) Notices.callC(function, owner.address, Callbacks.SVM_FREE, token);
  }

  /** The address of a function that only some drivers have. */
  static long extension(Call call, long context, String name) {
    long function =
        OpenCL.clGetExtensionFunctionAddressForPlatform(Queries.platform(context), call.text(name));
    if (function == 0) {
      throw new UnsupportedOperationException("The function " + name + " is not supported");
    }
    return function;
  }

  /** A platform is given as a bare number here, which a driver would follow. No device is 0. */
  private static long checked(Call call, cl_context_properties properties, long device) {
    long[] words = properties == null ? new long[0] : properties.words();
    for (int i = 0; i + 1 < words.length; i += 2) {
      if (words[i] == CL_CONTEXT_PLATFORM && !isPlatform(words[i + 1])) {
        throw Failure.of(CL_INVALID_PLATFORM);
      }
      if (words[i] == CL_CONTEXT_PLATFORM
          && device != 0
          && Queries.word(Shortcuts.DEVICE, device, CL_DEVICE_PLATFORM) != words[i + 1]) {
        throw Failure.because(CL_INVALID_DEVICE, "the device is of another platform");
      }
    }
    return words.length > 1 ? call.properties(properties) : 0;
  }

  private static boolean isPlatform(long address) {
    return Arrays.stream(Queries.platforms()).anyMatch(platform -> platform == address);
  }

  /** {@code driver} takes the callback's token, and returns the context. */
  private static cl_context create(
      Call call, CreateContextFunction notify, Object data, LongUnaryOperator driver) {
    if (notify == null) {
      return call.created(new cl_context(), Kind.CONTEXT, driver.applyAsLong(0));
    }
    long token =
        Notices.register(
            Mode.REPEATED,
            (text, detail, detailBytes) -> {
              byte[] copy = new byte[(int) detailBytes];
              Memory.copyToArray(detail, copy, 0, detailBytes);
              notify.function(Memory.text(text), Pointer.to(copy), detailBytes, data);
            });
    long address = driver.applyAsLong(token);
    if (address == 0 || call.status() != CL_SUCCESS) {
      stopListening(token);
    }
    cl_context context = call.created(new cl_context(), Kind.CONTEXT, address);
    context.resource.atEnd(() -> stopListening(token));
    return context;
  }

  /** What the driver has said already is still delivered. */
  private static void stopListening(long token) {
    Notices.drain();
    Callbacks.cancel(token);
  }
}
