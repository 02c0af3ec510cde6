package cleat.cl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.internal.opencl.OpenCL;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the binding with the list of functions in Khronos' header. */
final class CoverageTest {
  /** What cleat.cl does without, and what it does instead. */
  private static final Map<String, String> REPLACED =
      Map.ofEntries(
          Map.entry("clCloneKernel", "clCreateKernel"),
          Map.entry("clCreateContextFromType", "clCreateContext"),
          Map.entry("clCreateImage2D", "clCreateImage"),
          Map.entry("clCreateImage3D", "clCreateImage"),
          Map.entry("clEnqueueBarrier", "clEnqueueBarrierWithWaitList"),
          Map.entry("clEnqueueMarker", "clEnqueueMarkerWithWaitList"),
          Map.entry("clEnqueueSVMFree", "clSVMFree"),
          Map.entry("clEnqueueTask", "clEnqueueNDRangeKernel"),
          Map.entry("clEnqueueWaitForEvents", "clEnqueueBarrierWithWaitList"),
          Map.entry("clGetExtensionFunctionAddress", "clGetExtensionFunctionAddressForPlatform"),
          Map.entry("clSetCommandQueueProperty", "clCreateCommandQueue"),
          Map.entry("clUnloadCompiler", "clUnloadPlatformCompiler"));

  private static Set<String> namesIn(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Set<String> headersFunctions() throws IOException {
    Path header = Path.of("/usr/include/CL/cl.h");
    assumeTrue(Files.exists(header) || "true".equals(System.getenv("CI")), "Khronos' headers");
    Set<String> functions = namesIn(Files.readString(header), "CL_API_CALL\\s+(cl\\w+)\\s*\\(");
    assertThat(functions).hasSizeGreaterThan(110);
    return functions;
  }

  @Test
  void theNativeLayerHasEveryFunction() throws IOException {
    assertThat(Arrays.stream(OpenCL.class.getMethods()).map(Method::getName))
        .containsAll(headersFunctions());
  }

  @Test
  void theObjectsCallEveryFunctionOrItsSuccessor() throws IOException {
    Path folder = ChildJvm.CLASSES.resolve("cleat/cl");
    Path glue = Path.of("src/main/c/opencl/shortcuts.c");
    assumeTrue(Files.isDirectory(folder) && Files.exists(glue), "the build's own folders");
    Set<String> called = namesIn(Files.readString(glue), "\\b(clGet\\w+Info)\\b");
    try (Stream<Path> classes = Files.list(folder)) {
      Stream<Path> helpers =
          Stream.of("Watcher.class", "RawEvent.class")
              .map(folder.resolve("../internal/opencl")::resolve);
      for (Path file : Stream.concat(classes, helpers).toList()) {
        called.addAll(namesIn(Files.readString(file, ISO_8859_1), "(cl[A-Z]\\w+)"));
      }
    }
    Set<String> missing = headersFunctions();
    missing.removeAll(called);
    assertThat(missing).isEqualTo(REPLACED.keySet());
    assertThat(called).containsAll(REPLACED.values());
  }
}
