import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import cleat.mem.ByteArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * Copies a file's bytes through a kernel, from one mapped file to another. Without arguments it
 * tries files of awkward lengths.
 *
 * <p>java -cp build/jars/cleat.jar examples/java/CopyFile.java [FROM TO]
 */
public final class CopyFile {
  private static final String SOURCE =
      """
      #include <cleat/strings.h>

      kernel void copy(global const uchar *from, global uchar *to, ulong length) {
          cleat_span mine = cleat_split(length);
          for (ulong i = mine.begin; i < mine.end; i++)
              to[i] = from[i];
      }
      """;

  public static void main(String[] args) throws IOException {
    try (CLContext context = CLContext.create()) {
      CLCommandQueue queue = context.createQueue();
      CLKernel kernel = context.build(SOURCE).kernel("copy");
      if (args.length == 2) {
        copy(queue, kernel, Path.of(args[0]), Path.of(args[1]));
        return;
      }
      for (int length : new int[] {0, 1, 4095, 4097, 1_000_003}) {
        tryLength(queue, kernel, length);
      }
    }
  }

  /** {@code to} must not exist yet. */
  private static void copy(CLCommandQueue queue, CLKernel kernel, Path from, Path to)
      throws IOException {
    try (ByteArray input = ByteArray.map(from);
        ByteArray output = ByteArray.mapWritable(Files.createFile(to), input.length())) {
      // OpenCL has no empty buffers.
      if (input.length() == 0) {
        return;
      }
      try (CLBuffer source = queue.context().upload(input);
          CLBuffer target = queue.context().createBuffer(input.length())) {
        queue.launch(kernel, Range.of(4096), source, target, input.length());
        queue.read(target, output);
      }
    }
  }

  private static void tryLength(CLCommandQueue queue, CLKernel kernel, int length)
      throws IOException {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    Path folder = Files.createTempDirectory("copy-file");
    Path from = Files.write(folder.resolve("from"), bytes);
    Path to = folder.resolve("to");
    try {
      copy(queue, kernel, from, to);
      if (Files.mismatch(from, to) != -1) {
        throw new IllegalStateException("the copy of " + length + " bytes differs");
      }
      System.out.println("copied " + length + " bytes");
    } finally {
      Files.deleteIfExists(to);
      Files.delete(from);
      Files.delete(folder);
    }
  }
}
