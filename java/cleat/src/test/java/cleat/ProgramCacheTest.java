package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other tests run with the program cache off. */
class ProgramCacheTest {
  static final class BuildsTwice {
    private static final String SOURCE =
        "kernel void scale(global float *data, float factor) { *data *= factor; }";

    public static void main(String[] args) {
      float[] values = {1};
      for (int build = 0; build < 2; build++) {
        try (CLContext cl = CLContext.create("opencl-cpu")) {
          CLCommandQueue queue = cl.createQueue();
          CLKernel scale = cl.build(SOURCE).kernel("scale");
          CLBuffer data = cl.upload(values);
          queue.launch(scale, Range.of(1), data, 3f);
          queue.read(data, values);
          queue.launch(scale, Range.of(1), data, 3.0);
        } catch (IllegalArgumentException e) {
          System.out.println(values[0] + "; " + e.getMessage());
        }
      }
    }
  }

  @Test
  void aCachedKernelRunsAndNamesAWrongArgument(@TempDir Path folder) throws Exception {
    Engines.openOrSkip("opencl-cpu").close();
    String refusal = "kernel scale, argument 1 (float factor): got Double";
    ChildJvm jvm = new ChildJvm().environment("CLEAT_CACHE_DIR", folder.toString());
    assertThat(jvm.run(BuildsTwice.class)).contains("3.0; " + refusal, "9.0; " + refusal);
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile)).hasSize(1);
    }
  }
}
