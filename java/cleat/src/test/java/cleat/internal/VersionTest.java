package cleat.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class VersionTest {
  @Test
  @EnabledIfSystemProperty(named = "cleat.version", matches = ".+")
  void thePomTheClassesAndTheCLibraryAgree() {
    assertThat(NativeLibrary.VERSION).isEqualTo(System.getProperty("cleat.version"));
    // The glue refuses to load beside classes of another version.
    NativeLibrary.require();
  }
}
