package cleat.cl;

import cleat.internal.NativeLibrary;
import cleat.internal.Platform;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import cleat.internal.opencl.Shortcuts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One vendor's OpenCL. There is one object for each, and closing it does nothing. */
public final class CLPlatform extends CLObject {
  /** A function that lists handles, or only counts them. */
  interface Listing {
    int list(int capacity, long handles, long countOut);
  }

  private static final int LIKELY_HANDLES = 16;
  private static final Map<Long, CLPlatform> KNOWN = new ConcurrentHashMap<>();

  private CLPlatform(long address) {
    super(address, Shortcuts.PLATFORM, null);
  }

  /** The platforms that have a device; none if no driver is installed. This loads every driver. */
  public static CLPlatform[] getPlatforms() {
    NativeLibrary.require();
    return list(
        OpenCL::clGetPlatformIDs, "listing the platforms", CLPlatform[]::new, CLPlatform::adopt);
  }

  /** The platform of a raw {@code cl_platform_id}. */
  public static CLPlatform adopt(long handle) {
    return KNOWN.computeIfAbsent(Adoption.nonNull(handle), CLPlatform::new);
  }

  /** The devices of the given types, such as {@link CLDevice#TYPE_GPU}; there may be none. */
  public CLDevice[] getDevices(long types) {
    return list(
        (capacity, handles, countOut) -> {
          int status = OpenCL.clGetDeviceIDs(address, types, capacity, handles, countOut);
          // NVIDIA's driver does not know of this type.
          boolean none = status == Errors.INVALID_DEVICE_TYPE && types == CLDevice.TYPE_CUSTOM;
          return none ? Errors.DEVICE_NOT_FOUND : status;
        },
        "listing the devices",
        CLDevice[]::new,
        CLDevice::root);
  }

  private static <T> T[] list(
      Listing listing, String action, IntFunction<T[]> newArray, LongFunction<T> wrap) {
    try (Scratch scratch = Scratch.open()) {
      long countOut = scratch.word(0);
      for (int capacity = LIKELY_HANDLES; ; capacity = scratch.getInt(countOut)) {
        long handles = scratch.allocate((long) capacity * Platform.WORD_BYTES);
        int status = listing.list(capacity, handles, countOut);
        if (status == Errors.DEVICE_NOT_FOUND || status == Errors.PLATFORM_NOT_FOUND) {
          return newArray.apply(0);
        }
        Errors.check(status, action);
        if (scratch.getInt(countOut) <= capacity) {
          return Arrays.stream(scratch.getWords(handles, scratch.getInt(countOut)))
              .mapToObj(wrap)
              .toArray(newArray);
        }
      }
    }
  }

  /** {@code CL_PLATFORM_NAME}. */
  public String name() {
    return infoString(0x0902);
  }

  /** {@code CL_PLATFORM_VENDOR}. */
  public String vendor() {
    return infoString(0x0903);
  }

  /** {@code FULL_PROFILE} or {@code EMBEDDED_PROFILE}. */
  public String profile() {
    return infoString(0x0900);
  }

  /** {@code CL_PLATFORM_VERSION}, with the vendor's own words. */
  public String versionText() {
    return infoString(0x0901);
  }

  /** The version of OpenCL that the platform implements. */
  public Version version() {
    return Version.parse(versionText());
  }

  /** The extensions that all of its devices have. */
  public List<String> extensions() {
    return infoNames(0x0904, " ");
  }

  /** The step of {@link CLDevice#hostNanos}, or 0 if there is no such clock. Needs OpenCL 2.1. */
  public long hostTimerResolutionNanos() {
    version().require(Version.V2_1, "CLPlatform.hostTimerResolutionNanos", name());
    return infoLong(0x0905);
  }

  /** A function of an extension, by its C name, if the platform has it. */
  public Optional<CLFunction> extensionFunction(String name) {
    try (Call call = new Call(this)) {
      long function =
          OpenCL.clGetExtensionFunctionAddressForPlatform(address, call.text(name, "the name"));
      return function == 0 ? Optional.empty() : Optional.of(new CLFunction(function));
    }
  }

  /** Hints that the compiler's memory may be freed. Later builds still work. */
  public void unloadCompiler() {
    // PoCL frees its compiler under a build that is running.
    if (!isPocl()) {
      Errors.check(OpenCL.clUnloadPlatformCompiler(address), "unloading the compiler");
    }
  }

  boolean isNvidia() {
    return vendor().startsWith("NVIDIA");
  }

  boolean isPocl() {
    return name().equals("Portable Computing Language");
  }

  boolean isPoclFrom(int release) {
    if (!isPocl()) {
      return false;
    }
    Matcher found = Pattern.compile("PoCL (\\d{1,4})").matcher(versionText());
    return found.find() && Integer.parseInt(found.group(1)) >= release;
  }

  /** Intel's driver for GPUs has a longer name. */
  boolean isIntelCpu() {
    return name().equals("Intel(R) OpenCL");
  }

  @Override
  public String toString() {
    return "CLPlatform[" + name() + "]";
  }
}
