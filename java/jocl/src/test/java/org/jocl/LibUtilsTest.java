package org.jocl;

import static org.assertj.core.api.Assertions.*;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibUtilsTest {
  @Test
  void a_library_and_what_it_needs_load_from_resources(@TempDir Path jar) throws Exception {
    String platform = LibUtils.createPlatformLibraryName("lib").replace('-', '/');
    Commands.compile("greeting.c", jar.resolve("lib/" + System.mapLibraryName("blas")));
    Commands.compile("greeting.c", jar.resolve(platform + "/" + System.mapLibraryName("needed")));
    String classes = Commands.path(Commands.LAYER, Commands.TESTS, jar);
    assertThat(
            Commands.run(
                Commands.java("-Djava.library.path=", "-cp", classes, Loader.class.getName())))
        .filteredOn("loaded"::equals)
        .hasSize(2);
  }

  @Test
  void a_missing_library_is_named_with_both_places() {
    assertThatExceptionOfType(UnsatisfiedLinkError.class)
        .isThrownBy(() -> LibUtils.loadLibrary("absent"))
        .withMessageContainingAll("\"absent\"", "java.library.path", "/lib/");
  }

  static final class Loader {
    private Loader() {}

    public static void main(String[] args) {
      LibUtils.loadLibrary("blas", "needed");
    }
  }
}
