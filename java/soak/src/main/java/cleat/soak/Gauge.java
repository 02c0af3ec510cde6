package cleat.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Something that must not grow. */
enum Gauge {
  RESIDENT_KIB(2),
  CLEATS_BLOCKS(0),
  MAPPINGS(2),
  THREADS(0),
  OPEN_FILES(0),
  DRIVER_OBJECTS(0),
  CLASS_LOADERS(0);

  /** For what the JVM's compilers and the C library's allocator settle on late. */
  final int slackPercent;

  Gauge(int slackPercent) {
    this.slackPercent = slackPercent;
  }

  long read(Loaders loaders) throws IOException {
    return switch (this) {
      case RESIDENT_KIB -> {
        trimHeap();
        yield status("VmRSS:");
      }
      case CLEATS_BLOCKS -> cleatsBlocks();
      case MAPPINGS -> Files.readAllLines(Path.of("/proc/self/maps")).size();
      case THREADS -> status("Threads:");
      case OPEN_FILES -> openFiles();
      case DRIVER_OBJECTS -> driverObjects();
      case CLASS_LOADERS -> loaders.countAlive();
    };
  }

  private static long status(String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long openFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
      return files.count();
    }
  }

  // These are in tests/soak/gauges.c.

  /** Has the C library give back the memory that is free. */
  private static native void trimHeap();

  /** The blocks that Cleat's native libraries have from malloc. */
  private static native long cleatsBlocks();

  private static native long driverObjects();
}
