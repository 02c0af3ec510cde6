package cleat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a test's {@code main} in a fresh JVM like this one, for what happens once per process. */
public final class ChildJvm {
  /** Cleat's classes, with the native libraries among them. */
  public static final Path CLASSES = locationOf(Cleat.class);

  private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
  private final List<String> options =
      new ArrayList<>(List.of("-ea", "-Xcheck:jni", "--enable-native-access=ALL-UNNAMED"));
  private Path classes = CLASSES;

  private static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  public ChildJvm option(String option) {
    options.add(option);
    return this;
  }

  public ChildJvm without(String option) {
    options.remove(option);
    return this;
  }

  public ChildJvm environment(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  /** Takes Cleat's classes from another folder. */
  public ChildJvm classes(Path folder) {
    classes = folder;
    return this;
  }

  /** Returns both of its outputs. It must exit with 0, and without a JNI warning. */
  public String run(Class<?> main, String... args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", classes + File.pathSeparator + locationOf(main), main.getName()));
    command.addAll(List.of(args));

    Path log = Files.createTempFile("child-jvm", ".log");
    Process process = builder.command(command).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertThat(ended && process.exitValue() == 0).as("%s:%n%s", process, output).isTrue();
      JniWarnings.assertNoneIn(output);
      return output;
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
