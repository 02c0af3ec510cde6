package cleat.cl;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pixels on a device. On the host they lie packed, row after row; {@link HostData#rect} takes them
 * from or to rows with gaps.
 */
public final class CLImage extends CLMemory {
  private final ImageShape shape;
  private final ImageFormat format;

  private CLImage(
      CLContext context,
      long address,
      ImageShape shape,
      ImageFormat format,
      @Nullable CLBuffer buffer) {
    super(context, address, "the image", buffer == null ? null : buffer.shareSubBuffers());
    this.shape = shape;
    this.format = format;
  }

  static List<ImageFormat> formats(CLContext context, ImageShape.Type type, long flags) {
    try (Call call = new Call(context)) {
      long access = (flags & 6) == 0 ? 1 : flags & 6;
      long countOut = call.scratch.word(0);
      Errors.check(
          OpenCL.clGetSupportedImageFormats(context.address, access, type.code(), 0, 0, countOut),
          "listing formats");
      int count = call.scratch.getInt(countOut);
      long codes = call.scratch.longs(new long[count]);
      if (count > 0) {
        Errors.check(
            OpenCL.clGetSupportedImageFormats(
                context.address, access, type.code(), count, codes, 0),
            "listing formats");
      }
      List<ImageFormat> formats = new ArrayList<>();
      for (long at = codes; at < codes + (long) count * Long.BYTES; at += Long.BYTES) {
        ImageFormat.of(call.scratch.getInt(at), call.scratch.getInt(at + Integer.BYTES))
            .ifPresent(formats::add);
      }
      return List.copyOf(formats);
    }
  }

  static CLImage create(
      CLContext context,
      ImageShape shape,
      ImageFormat format,
      long flags,
      @Nullable CLBuffer buffer,
      long[] properties) {
    context.requireFeature(CLDevice::supportsImages, "images");
    if (shape.type() == ImageShape.Type.BUFFER_1D && buffer == null) {
      throw new IllegalArgumentException("an image1d_buffer_t comes from CLBuffer.asImage");
    }
    if (!formats(context, shape.type(), flags)
        .contains(Objects.requireNonNull(format, "the format is null"))) {
      throw new UnsupportedOperationException(
          "the context has no " + shape.type().typeName + " of " + format);
    }
    // NVIDIA's driver does not check this.
    if (context.devices().stream().noneMatch(shape::fits)) {
      throw Errors.of(Errors.INVALID_IMAGE_SIZE, "creating an image of " + shape.extent());
    }
    context.checkAllocation(shape.extent().volume() * format.pixelBytes());
    try (Call call = new Call(context)) {
      long pixels = format.put(call);
      long description = shape.put(call, buffer == null ? 0 : buffer.address);
      long image =
          properties.length == 0
              ? OpenCL.clCreateImage(
                  context.address, flags, pixels, description, 0, call.statusOut())
              : OpenCL.clCreateImageWithProperties(
                  context.address,
                  Properties.put(call, properties),
                  flags,
                  pixels,
                  description,
                  0,
                  call.statusOut());
      return new CLImage(
          context,
          call.made(image, "creating an image of " + shape.extent()),
          shape,
          format,
          buffer);
    }
  }

  static CLImage onBuffer(CLBuffer buffer, ImageFormat format) {
    ImageShape shape =
        new ImageShape(
            ImageShape.Type.BUFFER_1D, Region.of(buffer.byteSize() / format.pixelBytes(), 1));
    try (Call call = new Call(buffer)) {
      return create(buffer.context, shape, format, 0, buffer, Properties.NONE);
    }
  }

  static CLImage adopt(CLContext context, long image) {
    long codes = Info.word(Shortcuts.IMAGE, image, 0x1110);
    ImageFormat format =
        ImageFormat.of((int) codes, (int) (codes >>> 32))
            .orElseThrow(
                () -> new UnsupportedOperationException("the image has a vendor's own format"));
    ImageShape shape =
        ImageShape.of(
            (int) Info.number(Shortcuts.MEMORY, image, 0, TYPE, Integer.BYTES),
            Info.word(Shortcuts.IMAGE, image, 0x1114),
            Info.word(Shortcuts.IMAGE, image, 0x1115),
            Info.word(Shortcuts.IMAGE, image, 0x1116),
            Info.word(Shortcuts.IMAGE, image, 0x1117));
    return new CLImage(
        context, Adoption.retain(image, OpenCL::clRetainMemObject), shape, format, null);
  }

  /** Its type and size. */
  public ImageShape shape() {
    return shape;
  }

  /** Its pixels' format. */
  public ImageFormat format() {
    return format;
  }

  /** The size of one pixel. */
  public int pixelBytes() {
    return format.pixelBytes();
  }

  /** Reads every pixel, into just as many bytes, and waits for that. */
  public void read(CLCommandQueue queue, HostData to) {
    transfer(shape.extent(), to, false).run(queue);
  }

  /** Writes every pixel, from just as many bytes, and waits for that. */
  public void write(CLCommandQueue queue, HostData from) {
    transfer(shape.extent(), from, true).run(queue);
  }

  /** Reads a region, without waiting. */
  public CLEvent enqueueRead(
      CLCommandQueue queue, Region region, HostData to, CLWaitable... after) {
    return transfer(region, to, false).enqueue(queue, after);
  }

  /** Writes a region, without waiting. */
  public CLEvent enqueueWrite(
      CLCommandQueue queue, Region region, HostData from, CLWaitable... after) {
    return transfer(region, from, true).enqueue(queue, after);
  }

  private Transfer transfer(Region region, HostData host, boolean toDevice) {
    Transfer.checkSize(host, bytesOf(region), region);
    checkHostAccess(toDevice);
    return new Transfer(this, -1, host, toDevice, step(region, toDevice));
  }

  private Transfer.Step step(Region region, boolean toDevice) {
    return (c, pixels) -> {
      long origin = region.origin(c.scratch);
      long size = region.size(c.scratch);
      return toDevice
          ? OpenCL.clEnqueueWriteImage(
              c.queue, address, 0, origin, size, 0, 0, pixels, c.waitCount, c.waits, c.eventOut)
          : OpenCL.clEnqueueReadImage(
              c.queue, address, 0, origin, size, 0, 0, pixels, c.waitCount, c.waits, c.eventOut);
    };
  }

  /**
   * Fills a region with an {@link Int4} if the channels are plain integers, else a {@link Float4}.
   */
  public CLEvent enqueueFill(
      CLCommandQueue queue, Region region, CLVector color, CLWaitable... after) {
    check(region);
    checkDriverSurvives("fill");
    if (!(format.holdsIntegers() ? color instanceof Int4 : color instanceof Float4)) {
      throw new IllegalArgumentException(
          "an image of "
              + format.type()
              + " is filled with "
              + (format.holdsIntegers() ? "an Int4" : "a Float4"));
    }
    try (Command c = new Command(queue, after)) {
      int status =
          OpenCL.clEnqueueFillImage(
              c.queue,
              c.use(this, "the image"),
              c.scratch.bytes(Values.bytesOf(color)),
              region.origin(c.scratch),
              region.size(c.scratch),
              c.waitCount,
              c.waits,
              c.eventOut);
      return c.event(status, "the fill");
    }
  }

  /** Copies a region to one of the same size, in an image of the same format. */
  public CLEvent enqueueCopyTo(
      CLCommandQueue queue, Region region, CLImage to, Region toRegion, CLWaitable... after) {
    try (Command c = new Command(queue, after)) {
      long target = c.use(to, "the target");
      check(region);
      to.check(toRegion);
      region.checkSameSize(toRegion);
      if (!format.equals(to.format)) {
        throw new IllegalArgumentException(
            "the images differ in format: " + format + " and " + to.format);
      }
      int status =
          OpenCL.clEnqueueCopyImage(
              c.queue,
              c.use(this, "the image"),
              target,
              region.origin(c.scratch),
              toRegion.origin(c.scratch),
              region.size(c.scratch),
              c.waitCount,
              c.waits,
              c.eventOut);
      return c.event(status, "the copy");
    }
  }

  /** Copies a region into a buffer, packed, from {@code offset} on. */
  public CLEvent enqueueCopyTo(
      CLCommandQueue queue, Region region, CLBuffer to, long offset, CLWaitable... after) {
    return copy(queue, region, to, offset, true, after);
  }

  /** Copies packed pixels from a buffer into a region. */
  public CLEvent enqueueCopyFrom(
      CLCommandQueue queue, CLBuffer from, long offset, Region region, CLWaitable... after) {
    return copy(queue, region, from, offset, false, after);
  }

  private CLEvent copy(
      CLCommandQueue queue,
      Region region,
      CLBuffer buffer,
      long offset,
      boolean toBuffer,
      CLWaitable[] after) {
    try (Command c = new Command(queue, after)) {
      c.use(this, "the image");
      checkDriverSurvives("copy");
      long memory = c.use(buffer, "the buffer");
      buffer.checkRange(offset, bytesOf(region));
      int status = copyStep(c, region, memory, offset, toBuffer);
      if (status != Errors.INVALID_VALUE || shape.type() != ImageShape.Type.ARRAY_1D) {
        return c.event(status, "the copy");
      }
      // NVIDIA's driver copies only the first row of a 1D array to or from a buffer.
      long bytes = bytesOf(region);
      Transfer.Step ofImage = step(region, !toBuffer);
      Transfer.Step ofBuffer = BufferCommands.step(memory, offset, bytes, toBuffer);
      return toBuffer
          ? Transfer.relay(c, bytes, ofImage, ofBuffer)
          : Transfer.relay(c, bytes, ofBuffer, ofImage);
    }
  }

  private int copyStep(Command c, Region region, long buffer, long offset, boolean toBuffer) {
    long origin = region.origin(c.scratch);
    long size = region.size(c.scratch);
    return toBuffer
        ? OpenCL.clEnqueueCopyImageToBuffer(
            c.queue, address, buffer, origin, size, offset, c.waitCount, c.waits, c.eventOut)
        : OpenCL.clEnqueueCopyBufferToImage(
            c.queue, buffer, address, offset, origin, size, c.waitCount, c.waits, c.eventOut);
  }

  /** Maps every pixel, and waits for that. The mapping has the pitches. */
  public CLMapping map(CLCommandQueue queue, CLMapping.Mode mode) {
    return enqueueMap(queue, shape.extent(), mode).awaited();
  }

  /** Maps a region without waiting. */
  public CLMapping enqueueMap(
      CLCommandQueue queue, Region region, CLMapping.Mode mode, CLWaitable... after) {
    check(region);
    checkHostAccess(mode);
    try (Command c = new Command(queue, after)) {
      long rowOut = c.scratch.word(0);
      long sliceOut = c.scratch.word(0);
      PendingMaps.Mapped pixels =
          c.owner.context.pendingMaps.map(
              c,
              () ->
                  OpenCL.clEnqueueMapImage(
                      c.queue,
                      c.use(this, "the image"),
                      0,
                      mode.bits,
                      region.origin(c.scratch),
                      region.size(c.scratch),
                      rowOut,
                      sliceOut,
                      c.waitCount,
                      c.waits,
                      c.eventOut,
                      c.statusOut()));
      long width = region.width() * pixelBytes();
      // The rows of a 1D array are its slices, and a pitch that does not apply is 0.
      long row =
          Math.max(
              width,
              c.scratch.getLong(shape.type() == ImageShape.Type.ARRAY_1D ? sliceOut : rowOut));
      long slice =
          region.depth() > 1
              ? Math.max(c.scratch.getLong(sliceOut), row * region.height())
              : row * region.height();
      long bytes = (region.depth() - 1) * slice + (region.height() - 1) * row + width;
      return CLMapping.ofMemory(c, this, pixels, mode, new CLMapping.Layout(bytes, row, slice));
    }
  }

  private void checkDriverSurvives(String verb) {
    if (shape.type() == ImageShape.Type.BUFFER_1D && context.isPocl) {
      throw new UnsupportedOperationException(
          "PoCL cannot " + verb + " an image1d_buffer_t; " + verb + " its buffer instead");
    }
  }

  private long bytesOf(Region region) {
    check(region);
    return region.volume() * pixelBytes();
  }

  private void check(Region region) {
    Region all = shape.extent();
    if (Objects.requireNonNull(region, "the region is null").x() + region.width() > all.width()
        || region.y() + region.height() > all.height()
        || region.z() + region.depth() > all.depth()) {
      throw new IndexOutOfBoundsException(
          "the region " + region + " does not fit an image of " + all);
    }
  }
}
