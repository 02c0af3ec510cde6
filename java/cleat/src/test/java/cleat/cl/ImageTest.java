package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.cl.CLMapping.Mode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class ImageTest extends OnDevice {
  private static final ImageFormat INTS =
      new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.SIGNED_INT8);

  @BeforeEach
  void needImages() {
    assumeTrue(cl.device().supportsImages(), "images");
  }

  static List<ImageShape> shapes() {
    return List.of(
        ImageShape.of1D(12),
        ImageShape.of2D(4, 3),
        ImageShape.of3D(2, 3, 2),
        ImageShape.arrayOf1D(4, 3),
        ImageShape.arrayOf2D(2, 3, 2));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void everyShapeIsWrittenCopiedMappedAndRead(ImageShape shape) {
    int[] pixels = random(12);
    Region all = shape.extent();
    CLImage first = cl.createImage(shape, INTS);
    CLImage second = cl.createImage(shape, INTS);
    CLBuffer packed = cl.createBuffer(48);
    first.write(queue, HostData.of(pixels));
    first.enqueueCopyTo(queue, all, second, all);
    second.enqueueCopyTo(queue, all, packed, 0);
    assertThat(ints(packed)).isEqualTo(pixels);

    try (CLMapping mapping = second.map(queue, Mode.READ)) {
      long last =
          (all.depth() - 1) * mapping.slicePitch()
              + (all.height() - 1) * mapping.rowPitch()
              + (all.width() - 1) * 4;
      assertThat(mapping.getInt(last)).isEqualTo(pixels[11]);
    }
    queue.fill(packed, 9);
    first.enqueueCopyFrom(queue, packed, 0, all);
    first.enqueueFill(queue, Region.of(1, 1).at(1, 0), new Int4(1, 1, 1, 1));
    first.read(queue, HostData.of(pixels));
    assertThat(pixels).startsWith(9, 0x01010101, 9).endsWith(9);
    assertThat(cl.adoptImage(first.handle()).shape()).isEqualTo(shape);
  }

  @Test
  void aKernelSamplesAnImageEvenIfTheSamplerClosesFirst() {
    CLProgram program =
        cl.build(
            """
            kernel void sample(read_only image2d_t image, sampler_t how, global int *out) {
              *out = read_imagei(image, how, (int2)(7, 0)).x;
            }
            kernel void fetch(read_only image1d_buffer_t row, global int *out) { *out += read_imagei(row, 1).x; }
            """);
    CLImage image = cl.createImage(ImageShape.of2D(2, 1), INTS);
    image.write(queue, HostData.of(new byte[] {1, 0, 0, 0, 2, 0, 0, 0}));
    CLSampler sampler =
        cl.createSampler(false, CLSampler.Addressing.CLAMP_TO_EDGE, CLSampler.Filter.NEAREST);
    assertThat(sampler.addressing()).isEqualTo(CLSampler.Addressing.CLAMP_TO_EDGE);
    CLBuffer out = cl.createBuffer(4);
    CLUserEvent go = cl.createUserEvent();
    queue.enqueueLaunch(go, program.kernel("sample"), Range.of(1), image, sampler, out);
    sampler.close();
    go.complete();
    CLKernel fetch = program.kernel("fetch");
    queue.launch(
        fetch, Range.of(1), cl.upload(new byte[] {0, 0, 0, 0, 30, 0, 0, 0}).asImage(INTS), out);
    assertThat(ints(out)).containsExactly(32);
    assertRefused(IllegalArgumentException.class, "got an image2d_t", () -> fetch.setArg(0, image));
    assertRefused(IllegalArgumentException.class, "got CLBuffer", () -> fetch.setArg(0, out));
  }

  @Test
  void whatCrashesPoclOnAnImageOfABufferIsRefused() {
    assumeTrue(cl.device().platform().isPocl(), "PoCL");
    CLImage row = cl.createBuffer(16).asImage(INTS);
    CLBuffer other = cl.createBuffer(16);
    Region one = Region.of(1, 1);
    Class<UnsupportedOperationException> refusal = UnsupportedOperationException.class;
    assertRefused(refusal, "its buffer", () -> row.enqueueFill(queue, one, new Int4(0, 0, 0, 0)));
    assertRefused(refusal, "its buffer", () -> row.enqueueCopyTo(queue, one, other, 0));
    assertRefused(refusal, "its buffer", () -> row.enqueueCopyFrom(queue, other, 0, one));
  }

  @Test
  void whatDoesNotFitIsRefused() {
    CLImage image = cl.createImage(ImageShape.of2D(2, 2), ImageFormat.RGBA8);
    Region one = Region.of(1, 1);
    assertRefused(
        IndexOutOfBoundsException.class,
        "takes 16 bytes",
        () -> image.read(queue, HostData.of(new int[3])));
    assertRefused(
        IndexOutOfBoundsException.class,
        "does not fit",
        () -> image.enqueueRead(queue, one.at(0, 2), HostData.of(new int[1])));
    assertRefused(
        IllegalArgumentException.class,
        "Float4",
        () -> image.enqueueFill(queue, one, new Int4(0, 0, 0, 0)));
    ImageFormat odd = new ImageFormat(ImageFormat.Order.RGB, ImageFormat.Type.FLOAT);
    assertRefused(
        UnsupportedOperationException.class, "RGB", () -> cl.createImage(ImageShape.of1D(1), odd));
  }

  @Test
  void aShapeBeyondTheLimitsOfTheDeviceIsRefused() {
    CLDevice device = cl.device();
    for (ImageShape shape :
        List.of(
            ImageShape.of1D(device.maxImage2DWidth() + 1),
            ImageShape.of2D(device.maxImage2DWidth() + 1, 1),
            ImageShape.of2D(1, device.maxImage2DHeight() + 1),
            ImageShape.of3D(1, 1, device.maxImage3DDepth() + 1),
            ImageShape.arrayOf1D(1, device.maxImageArraySize() + 1),
            ImageShape.arrayOf2D(1, 1, device.maxImageArraySize() + 1))) {
      assertRefused(CLException.class, "CL_INVALID_IMAGE_SIZE", () -> cl.createImage(shape, INTS));
    }
  }

  @Test
  void laterRowsOfAnArrayAreCopiedToAndFromABuffer() {
    CLImage rows = cl.createImage(ImageShape.arrayOf1D(3, 3), INTS);
    int[] pixels = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    rows.write(queue, HostData.of(pixels));
    CLBuffer packed = cl.upload(new int[5]);
    rows.enqueueCopyTo(queue, Region.of(2, 2).at(1, 1), packed, 4);
    assertThat(ints(packed)).containsExactly(0, 5, 6, 8, 9);
    rows.enqueueCopyFrom(queue, packed, 4, Region.of(2, 2).at(0, 1));
    rows.read(queue, HostData.of(pixels));
    assertThat(pixels).containsExactly(1, 2, 3, 5, 6, 6, 8, 9, 9);
  }
}
