package org.jocl;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Loads the native code of libraries that are built on JOCL. Cleat's own does not come this way.
 */
public final class LibUtils {
  enum OSType {
    ANDROID,
    APPLE,
    LINUX,
    SUN,
    WINDOWS,
    UNKNOWN
  }

  enum ArchType {
    PPC,
    PPC_64,
    SPARC,
    X86,
    X86_64,
    ARM,
    ARM64,
    MIPS,
    MIPS64,
    RISC,
    UNKNOWN
  }

  private LibUtils() {}

  /**
   * Loads a library from {@code java.library.path}, or else from the resource {@code /lib/FILE},
   * after the ones that it needs, from {@code /lib/OS/ARCH/FILE}.
   *
   * @throws UnsatisfiedLinkError with the cause of both failures
   */
  public static void loadLibrary(String libraryName, String... dependentLibraryNames) {
    try {
      System.loadLibrary(libraryName);
    } catch (UnsatisfiedLinkError fromPath) {
      List<String> resources = new ArrayList<>();
      for (String name : dependentLibraryNames) {
        resources.add(
            "lib/"
                + lower(system())
                + "/"
                + lower(processor())
                + "/"
                + createLibraryFileName(name));
      }
      resources.add("lib/" + createLibraryFileName(libraryName));
      try {
        loadCopies(resources);
      } catch (IOException | UnsatisfiedLinkError fromJar) {
        throw new UnsatisfiedLinkError(
            "Error while loading native library \""
                + libraryName
                + "\"\nAs a file: "
                + fromPath.getMessage()
                + "\nAs a resource: "
                + fromJar.getMessage());
      }
    }
  }

  /** {@code libNAME.so}, or what this system has in its place. */
  public static String createLibraryFileName(String libraryName) {
    return System.mapLibraryName(libraryName);
  }

  /** {@code NAME-linux-x86_64}, or the like. On Android it is the bare name. */
  public static String createPlatformLibraryName(String baseName) {
    OSType system = system();
    return system == OSType.ANDROID
        ? baseName
        : baseName + "-" + lower(system) + "-" + lower(processor());
  }

  private static void loadCopies(List<String> resources) throws IOException {
    Path folder = Files.createTempDirectory("cleat-jocl");
    folder.toFile().deleteOnExit();
    for (String resource : resources) {
      try (InputStream in = LibUtils.class.getClassLoader().getResourceAsStream(resource)) {
        if (in == null) {
          throw new IOException("there is no /" + resource);
        }
        Path copy = folder.resolve(Path.of(resource).getFileName());
        copy.toFile().deleteOnExit();
        Files.copy(in, copy);
        System.load(copy.toAbsolutePath().toString());
      }
    }
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String property(String name) {
    return System.getProperty(name, "").toLowerCase(Locale.ROOT);
  }

  private static OSType system() {
    if (property("java.vendor").contains("android")) {
      return OSType.ANDROID;
    }
    return switch (property("os.name").split(" ", 2)[0]) {
      case "linux" -> OSType.LINUX;
      case "mac" -> OSType.APPLE;
      case "windows" -> OSType.WINDOWS;
      case "sunos" -> OSType.SUN;
      default -> OSType.UNKNOWN;
    };
  }

  private static ArchType processor() {
    return switch (property("os.arch")) {
      case "amd64", "x86_64" -> ArchType.X86_64;
      case "x86", "i386", "i686" -> ArchType.X86;
      case "aarch64", "arm64" -> ArchType.ARM64;
      case "arm" -> ArchType.ARM;
      case "ppc" -> ArchType.PPC;
      case "ppc64", "ppc64le" -> ArchType.PPC_64;
      case "sparc", "sparcv9" -> ArchType.SPARC;
      case "mips", "mipsel" -> ArchType.MIPS;
      case "mips64", "mips64el" -> ArchType.MIPS64;
      case "riscv64" -> ArchType.RISC;
      default -> ArchType.UNKNOWN;
    };
  }
}
