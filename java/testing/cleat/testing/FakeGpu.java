package cleat.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cleat.cl.CLPlatform;
import cleat.internal.opencl.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The driver of tests/runtime/fake_gpu, which stands in front of PoCL. See fake_gpu.h. */
public final class FakeGpu {
  private static final Path ROOT = Path.of("../..");
  private static boolean isCompiled;

  private FakeGpu() {}

  /**
   * What makes it the only driver of a new JVM, which also needs {@code
   * -XX:+AllowUserSignalHandlers} beside {@code -Xcheck:jni}. Call it in a module's folder.
   */
  public static synchronized Map<String, String> environment()
      throws IOException, InterruptedException {
    // Tests run in several JVMs at once, and none may rewrite what another has loaded.
    String name = "libfake_gpu_" + ProcessHandle.current().pid() + ".so";
    Path library = Path.of("target", name).toAbsolutePath();
    if (!isCompiled) {
      compile(library);
      library.toFile().deleteOnExit();
      isCompiled = true;
    }
    return Map.of(
        "OCL_ICD_VENDORS", library.toString(), "OCL_ICD_FILENAMES", "", "CLEAT_DEVICE", "gpu");
  }

  /** CMake builds it only with the C tests, which Java's tests can do without. */
  private static void compile(Path library) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("cc", "-shared", "-fPIC", "-D_GNU_SOURCE"));
    command.addAll(List.of("-fvisibility=hidden", "-I" + ROOT.resolve("include")));
    try (Stream<Path> files = Files.list(ROOT.resolve("tests/runtime/fake_gpu"))) {
      files
          .map(Path::toString)
          .filter(name -> name.endsWith(".c") && !name.endsWith("fixture.c"))
          .forEach(command::add);
    }
    command.addAll(List.of("-o", library.toString(), "-ldl", "-pthread"));
    Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    String messages = new String(compiler.getInputStream().readAllBytes(), ISO_8859_1);
    if (compiler.waitFor() != 0) {
      throw new AssertionError(messages);
    }
  }

  // The rest is for the JVM that has the driver.

  private static long call(String function, long... arguments) {
    return CLPlatform.getPlatforms()[0]
        .extensionFunction("fake_gpu_" + function)
        .orElseThrow()
        .call(arguments);
  }

  /** Makes contexts and builds cheap: all contexts are one, and a source is built only once. */
  public static void keepPrograms() {
    call("keep_programs");
  }

  /** Runs {@code calls}, none of which is counted or made to fail. */
  public static void spare(Runnable calls) {
    call("pause", 1);
    try {
      calls.run();
    } finally {
      call("pause", 0);
    }
  }

  static void fail(int calls, int nth, int manner, int code) {
    call("fail", calls, nth, manner, code);
  }

  /** The function that the fault has struck, or "". */
  public static String victim() {
    long name = call("victim");
    return name == 0 ? "" : Memory.text(name);
  }

  /** Ends all faults, and returns their {@link #victim}. */
  static String heal() {
    call("pause", 1);
    String victim = victim();
    call("heal");
    return victim;
  }

  /** The references that are held, by kind, but for those to failed events, which PoCL needs. */
  public static String ledger() {
    return Memory.text(call("ledger")).replaceFirst(", failed event.*", "");
  }
}
