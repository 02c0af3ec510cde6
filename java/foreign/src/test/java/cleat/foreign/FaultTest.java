package cleat.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLException;
import cleat.cl.CLPlatform;
import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails each driver call of the segments' transfers in turn. */
class FaultTest {
  @Test
  void anyCallOfTheDriverMayFail() throws Exception {
    boolean hasPocl =
        Stream.of(CLPlatform.getPlatforms()).anyMatch(each -> each.name().contains("Portable"));
    assumeTrue(hasPocl || System.getenv("CI") != null, "PoCL");
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            RoundTrip.class.getName());
    java.environment().putAll(FakeGpu.environment());
    byte[] output = java.redirectErrorStream(true).start().getInputStream().readAllBytes();
    assertThat(new String(output, UTF_8)).containsPattern("survived [1-9]\\d* faults");
  }

  static final class RoundTrip implements FaultSweep.Trial {
    private final CLContext cl = CLContext.create();
    private final CLCommandQueue queue = cl.createQueue();
    private final CLBuffer buffer = cl.upload(new int[4]);

    public static void main(String[] args) {
      FaultSweep sweep =
          new FaultSweep(e -> e instanceof CLException && e.toString().contains("CL_"));
      try (CLContext keepsTheDriverLoaded = CLContext.create()) {
        FakeGpu.keepPrograms();
        sweep.sweep("round trip", RoundTrip::new);
      }
      sweep.finish();
    }

    /** The arena could not close if a failed transfer still held a segment. */
    @Override
    public void run() {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment from = arena.allocateFrom(JAVA_INT, 1, 2, 3);
        MemorySegment to = arena.allocate(JAVA_INT, 3);
        try {
          Segments.write(queue, buffer, Integer.BYTES, from);
          Segments.read(queue, buffer, Integer.BYTES, to);
        } finally {
          assertThat(from.toArray(JAVA_INT)).containsExactly(1, 2, 3);
        }
        assertThat(to.toArray(JAVA_INT)).containsExactly(1, 2, 3);
      }
    }

    @Override
    public void close() {
      cl.close();
    }
  }
}
