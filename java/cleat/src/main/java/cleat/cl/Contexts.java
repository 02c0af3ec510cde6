package cleat.cl;

import cleat.internal.NativeLibrary;
import cleat.internal.opencl.Callbacks;
import cleat.internal.opencl.Core;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The ways to get a context. */
final class Contexts {
  private static final int DEVICES = 0x1081;
  private static final int PLATFORM_PROPERTY = 0x1084;

  private Contexts() {}

  static CLContext select(String selector) {
    NativeLibrary.require();
    return switch (Objects.requireNonNull(selector, "the selector is null")
        .toLowerCase(Locale.ROOT)) {
      case "", "auto" -> gpuElseAny();
      case "host", "cpu", "0" -> open("opencl-cpu");
      default -> open(selector);
    };
  }

  private static CLContext gpuElseAny() {
    try {
      return open("gpu");
    } catch (CLException e) {
      if (e.status() != Errors.DEVICE_NOT_FOUND) {
        throw e;
      }
      for (CLPlatform platform : CLPlatform.getPlatforms()) {
        for (CLDevice device : platform.getDevices(CLDevice.TYPE_ALL)) {
          return create(List.of(device), null, Properties.NONE);
        }
      }
      throw new CLException(
          "no OpenCL device was found; `cleat doctor` says why. " + e.getMessage(), e.status());
    }
  }

  private static CLContext open(String selector) {
    try (Scratch scratch = Scratch.open()) {
      long statusOut = scratch.word(0);
      long context = Core.openContext(scratch.text(selector, "the selector"), statusOut);
      Errors.check(scratch.getInt(statusOut), "opening a context");
      return of(context);
    }
  }

  /** Takes over a reference. */
  static CLContext of(long context) {
    return CLContext.of(
        context, 0, () -> Info.words(Info.bytes(Shortcuts.CONTEXT, context, 0, DEVICES)));
  }

  static CLContext create(
      List<CLDevice> devices, @Nullable Consumer<String> onError, long[] properties) {
    if (devices.isEmpty() || devices.stream().distinct().count() < devices.size()) {
      throw new IllegalArgumentException("a context needs at least one device, and none twice");
    }
    CLPlatform platform = devices.get(0).platform();
    if (devices.stream().anyMatch(device -> device.platform() != platform)) {
      throw new IllegalArgumentException(
          "the devices of a context must be of one platform: " + devices);
    }
    try (Call call = new Call(platform)) {
      long ids = call.useAll(devices);
      long list =
          Properties.putWords(
              call,
              LongStream.concat(
                      LongStream.of(PLATFORM_PROPERTY, platform.address), LongStream.of(properties))
                  .toArray());
      long token =
          onError == null
              ? 0
              : Callbacks.register(
                  Callbacks.Mode.REPEATED, (text, b, c) -> onError.accept(Memory.text(text)));
      long context =
          OpenCL.clCreateContext(
              list,
              devices.size(),
              ids,
              token == 0 ? 0 : Callbacks.CONTEXT_ERROR,
              token,
              call.statusOut());
      if (context == 0 && token != 0) {
        Callbacks.cancel(token);
      }
      call.made(context, "creating a context");
      return CLContext.of(context, token, () -> call.scratch.getWords(ids, devices.size()));
    }
  }
}
