package org.jocl;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.testing.FakeGpu;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sweeps {@link Operations} on two drivers, which between them reach each of the layer's ways. */
class FaultTest extends OnDevice {
  @ParameterizedTest
  @ValueSource(strings = {"FAKE_GPU_SHARES_MEMORY", "FAKE_GPU_NVIDIA"})
  void each_call_of_the_driver_may_fail(String pose) throws Exception {
    Assumptions.assumeTrue(Queries.isPocl(s.context.nativePointer), "the driver is not PoCL");
    String classes =
        Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS, Commands.ASSERTJ);
    ProcessBuilder java = Commands.java("-cp", classes, Operations.class.getName());
    java.environment().putAll(FakeGpu.environment());
    java.environment().put(pose, "1");
    assertThat(Commands.run(java)).last().asString().matches("survived \\d{3,} faults");
  }
}
