package cleat.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class PlatformTest {
  private static final int NEON = 1 << 12;

  /** AT_PAGESZ, AT_HWCAP and AT_NULL. */
  private static byte[] auxv(String capabilities) {
    return HexFormat.of().parseHex("0600000000100000" + "10000000" + capabilities + "0".repeat(16));
  }

  @Test
  void aProcessorLacksOnlyWhatTheSystemDenies() {
    assertThat(Platform.lacks(NEON, auxv("d6810000"))).as("ARMv6").isTrue();
    assertThat(Platform.lacks(NEON, auxv("d6b03f00"))).as("ARMv7").isFalse();
    assertThat(Platform.lacks(NEON, new byte[0])).as("no /proc").isFalse();
  }
}
