package cleat.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class PrivateFolderTest {
  @Test
  void isClosedToOthersAndRemovesItself(@TempDir Path parent) throws IOException {
    Files.setAttribute(parent, "unix:mode", 01777);
    try (PrivateFolder folder = PrivateFolder.createIn(parent.toString())) {
      Path file = Files.writeString(folder.file("library"), "code");
      assertThat((int) Files.getAttribute(file.resolveSibling(""), "unix:mode") & 0777)
          .isEqualTo(0700);
    }
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void onlyOldCopiesOfOursAreLeftovers(@TempDir Path parent) throws IOException {
    for (String name : new String[] {"cleat-jni-1", "cleat-jni-2", "cleat-notes"}) {
      Path folder = Files.createDirectory(parent.resolve(name));
      Files.createFile(folder.resolve("cleat.dll"));
      assertThat(name.endsWith("2") || folder.toFile().setLastModified(1000)).isTrue();
    }
    PrivateFolder.removeLeftovers(parent);
    assertThat(parent.toFile().list()).containsOnly("cleat-jni-2", "cleat-notes");
  }

  @Test
  void refusesToLiveBelowAFolderInWhichOthersCanRename(@TempDir Path open) throws IOException {
    Path parent = Files.createDirectory(open.resolve("parent"));
    Files.setAttribute(open, "unix:mode", 0777);
    assertThatIOException()
        .isThrownBy(() -> PrivateFolder.createIn(parent.toString()))
        .withMessageContaining("writable by other users");
  }

  @Test
  void refusesAnotherUsersFolder(@TempDir Path parent) throws IOException {
    assumeTrue((int) Files.getAttribute(parent, "unix:uid") == 0, "only root gives folders away");
    Files.setAttribute(parent, "unix:uid", 12345);
    assertThatIOException()
        .isThrownBy(() -> PrivateFolder.createIn(parent.toString()))
        .withMessageContaining("belongs to another user");
  }
}
