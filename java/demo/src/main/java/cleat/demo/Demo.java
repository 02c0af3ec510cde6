package cleat.demo;

import cleat.Cleat;
import cleat.Engine;
import cleat.cl.CLException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Shows each capability beside the JDK, one step after another. The arguments, if any, are a .npy
 * file that {@code cleat sort} wrote, and the name of the file that it read.
 */
public final class Demo {
  private Demo() {}

  public static void main(String[] args) throws IOException {
    try (Engine engine = openBest()) {
      System.out.printf("Cleat on %s, beside JDK %s%n", engine.name(), Runtime.version().feature());
      if (args.length > 0) {
        new SortStep(engine).sortFile(Path.of(args[0]), args[1]);
      } else {
        new SortStep(engine).sortGenerated();
        new SortStep(engine).orderGenerated();
        new MatchStep(engine).matchGenerated();
        new PackStep(engine).packGenerated();
        KernelStep.run();
      }
    } catch (CLException | IllegalArgumentException e) {
      System.err.println("cleat: " + e.getMessage());
      System.exit(2);
    }
  }

  private static Engine openBest() {
    String named = System.getenv("CLEAT_DEVICE");
    if (named != null && !named.isEmpty()) {
      return Cleat.open(named);
    }
    try {
      return Cleat.open("gpu");
    } catch (CLException e) {
      System.out.println("No GPU is usable; build/bin/cleat doctor says why.");
      return Cleat.open("host");
    }
  }
}
