package cleat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Fails the run if {@code -Xcheck:jni} wrote a warning to the log that the parent pom asks for. */
public final class JniWarnings implements LauncherSessionListener {
  static void assertNoneIn(String output) {
    assertThat(output.lines())
        .as("warnings of -Xcheck:jni")
        .noneMatch(line -> line.matches(".*(in native method|WARNING: JNI|Warning: .*JNI).*"));
  }

  @Override
  public void launcherSessionClosed(LauncherSession session) {
    Path log = Path.of("target", "vm-pid" + ProcessHandle.current().pid() + ".log");
    try {
      // An IDE runs tests without the log.
      if (System.getProperty("surefire.test.class.path") != null || Files.exists(log)) {
        assertNoneIn(Files.readString(log, ISO_8859_1));
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
