import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLImage;
import cleat.cl.CLSampler;
import cleat.cl.HostData;
import cleat.cl.ImageFormat;
import cleat.cl.ImageShape;
import cleat.cl.Range;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import javax.imageio.ImageIO;

/**
 * Blurs a picture, or else a chessboard, into a PNG. Run: java -cp build/jars/cleat.jar
 * examples/java/BlurImage.java [IN OUT.png]
 */
public final class BlurImage {
  private static final String SOURCE =
      """
      kernel void blur(read_only image2d_t in, sampler_t edges, write_only image2d_t out, int radius) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0;
        for (int y = -radius; y <= radius; y++)
          for (int x = -radius; x <= radius; x++)
            sum += read_imagef(in, edges, at + (int2)(x, y));
        write_imagef(out, at, sum / ((2 * radius + 1) * (2 * radius + 1)));
      }
      """;
  private static final int RADIUS = 2;
  private static final int SQUARE = 32;

  public static void main(String[] args) throws IOException {
    if (args.length == 2) {
      ImageIO.write(blur(ImageIO.read(new File(args[0]))), "png", new File(args[1]));
      return;
    }
    File png = Files.createTempFile("blurred", ".png").toFile();
    ImageIO.write(blur(chessboard()), "png", png);
    System.out.println("wrote " + png);

    // Two of the five columns around the last pixel of a black square are white.
    int gray = ImageIO.read(png).getRGB(SQUARE - 1, SQUARE / 2) & 0xFF;
    if (Math.abs(gray - 255 * 2 / 5) > 1) {
      throw new AssertionError("the edge is " + gray);
    }
  }

  private static BufferedImage blur(BufferedImage picture) {
    int width = picture.getWidth();
    int height = picture.getHeight();
    // The kernel treats all channels alike, so their order does not matter.
    int[] pixels = picture.getRGB(0, 0, width, height, null, 0, width);
    try (CLContext cl = CLContext.create()) {
      CLCommandQueue queue = cl.createQueue();
      CLImage in = cl.createImage(ImageShape.of2D(width, height), ImageFormat.RGBA8);
      CLImage out = cl.createImage(in.shape(), in.format());
      CLSampler edges =
          cl.createSampler(false, CLSampler.Addressing.CLAMP_TO_EDGE, CLSampler.Filter.NEAREST);
      in.write(queue, HostData.of(pixels));
      queue.launch(
          cl.build(SOURCE).kernel("blur"), Range.of(width, height), in, edges, out, RADIUS);
      out.read(queue, HostData.of(pixels));
    }
    BufferedImage blurred = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    blurred.setRGB(0, 0, width, height, pixels, 0, width);
    return blurred;
  }

  private static BufferedImage chessboard() {
    BufferedImage board = new BufferedImage(8 * SQUARE, 8 * SQUARE, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < board.getHeight(); y++) {
      for (int x = 0; x < board.getWidth(); x++) {
        board.setRGB(x, y, (x / SQUARE + y / SQUARE) % 2 == 0 ? 0 : 0xFFFFFF);
      }
    }
    return board;
  }
}
