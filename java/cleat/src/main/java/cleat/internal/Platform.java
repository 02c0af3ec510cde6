package cleat.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The system and the processor that this JVM runs on, which it knows without native code. */
public final class Platform {
  /** The size of a pointer, and of a {@code size_t}. */
  public static final int WORD_BYTES =
      "32".equals(System.getProperty("sun.arch.data.model")) ? Integer.BYTES : Long.BYTES;

  public static final boolean IS_32_BIT = WORD_BYTES == Integer.BYTES;

  private static final int AT_HWCAP = 16;
  private static final int HWCAP_NEON = 1 << 12;
  private static final int HWCAP_SSE2 = 1 << 26;

  private Platform() {}

  /** The name of the jar's folder for this platform, such as {@code linux-musl-x86_64}. */
  static String name() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    return (system.startsWith("mac") ? "macos" : system.startsWith("windows") ? "windows" : system)
        + (system.equals("linux") && isMusl(aboutProcess("maps")) ? "-musl-" : "-")
        + processor(System.getProperty("os.arch", ""));
  }

  private static String processor(String arch) {
    return switch (arch) {
      case "amd64" -> "x86_64";
      case "arm" -> lacks(HWCAP_NEON, aboutProcess("auxv")) ? "arm-without-neon" : arch;
      case "i386" -> lacks(HWCAP_SSE2, aboutProcess("auxv")) ? "i386-without-sse2" : arch;
      default -> arch;
    };
  }

  /**
   * By what this process has loaded, since a system may hold both C libraries. Alpine's file is
   * ld-musl-*; elsewhere that is a link to libc.so, a name that glibc's library never has.
   */
  private static boolean isMusl(byte[] maps) {
    String loaded = new String(maps, StandardCharsets.ISO_8859_1);
    return loaded.contains("/ld-musl-") || loaded.contains("/libc.so\n");
  }

  /**
   * By a 32-bit process's auxiliary vector. A JVM runs on older processors than the jar's libraries
   * do, such as the Raspberry Pi Zero's, and an unknown instruction would end it.
   */
  static boolean lacks(int capability, byte[] auxv) {
    IntBuffer pairs = ByteBuffer.wrap(auxv).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    for (int i = 0; i + 1 < pairs.limit(); i += 2) {
      if (pairs.get(i) == AT_HWCAP) {
        return (pairs.get(i + 1) & capability) == 0;
      }
    }
    return false;
  }

  /** Empty if the system does not tell. */
  private static byte[] aboutProcess(String topic) {
    try (InputStream in = new FileInputStream("/proc/self/" + topic)) {
      return in.readAllBytes();
    } catch (IOException | SecurityException e) {
      return new byte[0];
    }
  }
}
