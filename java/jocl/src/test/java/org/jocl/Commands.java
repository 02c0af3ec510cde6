package org.jocl;

import static org.assertj.core.api.Assertions.*;

import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import org.junit.jupiter.api.Assumptions;

/** Runs other processes, and knows where their classes are. */
final class Commands {
  static final Path CLEAT = locationOf(cleat.Cleat.class);
  static final Path LAYER = locationOf(CL.class);
  static final Path TESTS = locationOf(Commands.class);
  static final Path ASSERTJ = locationOf(org.assertj.core.api.Assertions.class);

  private Commands() {}

  /** JOCL's own jar. */
  static Path jocl() {
    URL pom = ClassLoader.getSystemResource("META-INF/maven/org.jocl/jocl/pom.xml");
    need(pom != null, "JOCL's jar is not on the class path");
    return Path.of(URI.create(String.valueOf(pom).replaceAll("^jar:|!.*", "")));
  }

  /** A file or folder of src/test. */
  static Path source(String name) {
    Path path = Path.of("src/test", name);
    need(Files.exists(path), "the tests' sources are not here");
    return path;
  }

  /** Skips the test, or in CI fails it. */
  static void need(boolean met, String otherwise) {
    Assumptions.assumeTrue(met || "true".equals(System.getenv("CI")), otherwise);
    assertThat(met).as(otherwise).isTrue();
  }

  private static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  static String path(Path... entries) {
    return Stream.of(entries).map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** A JVM like this one. */
  static ProcessBuilder java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Builds a library from a file of src/test/c, and returns its path. */
  static String compile(String source, Path library) throws IOException, InterruptedException {
    Files.createDirectories(library.getParent());
    run(
        new ProcessBuilder(
            System.getenv().getOrDefault("CC", "cc"),
            "-shared",
            "-fPIC",
            "-I../../include",
            source("c/" + source).toString(),
            "-o",
            library.toString()));
    return library.toString();
  }

  /** The lines of both outputs. It must exit with 0. */
  static List<String> run(ProcessBuilder command) throws IOException, InterruptedException {
    Path log = Files.createTempFile("jocl", ".log");
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      String output = Files.readString(log);
      assertThat(ended && process.exitValue() == 0)
          .as("%s:%n%s", command.command(), output)
          .isTrue();
      return output.lines().toList();
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
