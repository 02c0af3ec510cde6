package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;

/** How a kernel reads an image. */
public final class CLSampler extends CLResource {
  /** What a read outside the image gives. */
  public enum Addressing {
    /** Nothing defined. */
    NONE,
    /** The nearest pixel. */
    CLAMP_TO_EDGE,
    /** The border's color. */
    CLAMP,
    /** The image again; for normalized coordinates. */
    REPEAT,
    /** The image again, flipped; for normalized coordinates. */
    MIRRORED_REPEAT
  }

  /** What a read between pixels gives. */
  public enum Filter {
    /** The nearest pixel. */
    NEAREST,
    /** A blend of the nearest. */
    LINEAR
  }

  static final int CONTEXT = 0x1151;
  private static final int NORMALIZED = 0x1152;
  private static final int ADDRESSING = 0x1153;
  private static final int FILTER = 0x1154;
  private static final int FIRST_ADDRESSING = 0x1130;
  private static final int FIRST_FILTER = 0x1140;

  final LastUse lastUse;

  /** Takes over a reference. */
  CLSampler(CLContext context, long address, LastUse lastUse) {
    super(
        context,
        address,
        Shortcuts.SAMPLER,
        Lifetime.ofArgument(
            context,
            address,
            "the sampler",
            sampler -> lastUse.thenFree(() -> OpenCL.clReleaseSampler(sampler))));
    this.lastUse = lastUse;
  }

  @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
  static CLSampler create(
      CLContext context, boolean normalized, Addressing addressing, Filter filter) {
    int coordinates = normalized ? 1 : 0;
    int mode = FIRST_ADDRESSING + addressing.ordinal();
    int blend = FIRST_FILTER + filter.ordinal();
    if (!normalized && addressing.compareTo(Addressing.REPEAT) >= 0) {
      throw new IllegalArgumentException(addressing + " needs normalized coordinates");
    }
    context.requireFeature(CLDevice::supportsImages, "images");
    try (Call call = new Call(context)) {
      long sampler =
          context.has(Version.V2_0)
              ? OpenCL.clCreateSamplerWithProperties(
                  context.address,
                  Properties.put(call, NORMALIZED, coordinates, ADDRESSING, mode, FILTER, blend),
                  call.statusOut())
              : OpenCL.clCreateSampler(context.address, coordinates, mode, blend, call.statusOut());
      return new CLSampler(context, call.made(sampler, "creating a sampler"), new LastUse(context));
    }
  }

  /** Whether coordinates run from 0 to 1, and do not count pixels. */
  public boolean isNormalized() {
    return infoBoolean(NORMALIZED);
  }

  /** What a read outside the image gives. */
  public Addressing addressing() {
    return Addressing.values()[infoInt(ADDRESSING) - FIRST_ADDRESSING];
  }

  /** What a read between pixels gives. */
  public Filter filter() {
    return Filter.values()[infoInt(FILTER) - FIRST_FILTER];
  }
}
