package cleat.cl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.Engine;
import cleat.KeyType;
import cleat.Operation;
import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What PoCL lacks, on a driver that claims it, or claims to be too old for it, or to be NVIDIA's.
 */
final class PosingDriverTest {
  @BeforeAll
  static void needPocl() {
    assumeTrue(OnDevice.deviceOrSkip().platform().isPocl(), "PoCL");
  }

  static ChildJvm posingAs(String version) throws IOException, InterruptedException {
    ChildJvm jvm = new ChildJvm().option("-XX:+AllowUserSignalHandlers");
    FakeGpu.environment().forEach(jvm::environment);
    return jvm.environment("FAKE_GPU_CLAIMS", version);
  }

  private static String runAs(String version) throws IOException, InterruptedException {
    return posingAs(version).run(TryAll.class);
  }

  static ChildJvm posingAsNvidia() throws IOException, InterruptedException {
    return posingAs("3.0").environment("FAKE_GPU_NVIDIA", "1");
  }

  static final class CountedCalls {
    public static void main(String[] args) throws Exception {
      String before = FakeGpu.ledger();
      RandomCalls.main(args);
      boolean isReleased = FaultSweep.comesTrue(() -> FakeGpu.ledger().equals(before));
      System.out.println(isReleased ? "all released" : FakeGpu.ledger());
    }
  }

  @Test
  void randomCallsKeepTheRulesOfNvidiasDriverAndReleaseAll() throws Exception {
    assertThat(posingAsNvidia().run(CountedCalls.class, "1", "3"))
        .contains("survived", "all released");
  }

  @Test
  void subBuffersKeepTheRulesOfNvidiasDriver() throws Exception {
    assertThat(posingAsNvidia().run(ProcessTest.OverlappingParts.class)).contains("all freed");
  }

  @Test
  void aWriteWaitsOnTheHostForAReadOfItsBytesOnNvidiasDriver() throws Exception {
    assertThat(posingAsNvidia().run(ReadThenWrite.class)).contains("all in order");
  }

  /** On PoCL, a job that is enqueued while a user event is unset runs on a private engine. */
  static final class Detours {
    public static void main(String[] args) {
      try (CLContext cl = CLContext.create();
          Engine engine = Engine.wrap(cl.createQueue())) {
        CLBuffer values = cl.upload(new int[1 << 16]);
        CLBuffer sum = cl.createBuffer(Long.BYTES);
        for (long limit : new long[] {0, 1}) {
          engine.setLimit(Engine.Limit.DEVICE_BYTES, limit);
          try (CLUserEvent go = cl.createUserEvent();
              CLEvent done =
                  engine.enqueueReduce(values, KeyType.I32, sum, 1 << 16, Operation.SUM, go)) {
            go.complete();
            done.waitFor();
            System.out.println(FakeGpu.ledger());
          } catch (CLException e) {
            System.out.println("the event says: " + e.getMessage());
          }
        }
      }
    }
  }

  @Test
  void aJobBehindAUserEventHonoursItsEnginesLimitAndKeepsNoScratch() throws Exception {
    assertThat(posingAs("3.0").run(Detours.class))
        .contains(" memory 2,")
        .containsPattern("the event says: .* the limit");
  }

  static final class TryAll {
    public static void main(String[] args) {
      CompletableFuture<String> heard = new CompletableFuture<>();
      CLDevice device = CLPlatform.getPlatforms()[0].getDevices(CLDevice.TYPE_ALL)[0];
      try (CLContext cl = CLContext.create(List.of(device), heard::complete)) {
        CLProgram program = cl.build(OnDevice.SOURCE);
        CLKernel add = program.kernel("add");
        byte[] code = "kernel void fromIl(global int *out) {}".getBytes(ISO_8859_1);
        show(heard::join);
        show(
            () ->
                "pipe of "
                    + cl.createPipe(4, 9).maxPackets()
                    + " x "
                    + cl.createPipe(4, 9).packetBytes());
        show(() -> cl.buildIL(code, "", Map.of(3, (short) 7)).kernelNames());
        show(() -> cl.builtInKernels("second").kernelNames());
        show(() -> "on device: " + cl.createDeviceQueue(device, 4096).isOnDevice());
        show(
            () ->
                add.subGroupCount(device, 1, 32)
                    + " sub-groups of "
                    + add.maxSubGroupSize(device, 32));
        show(() -> device.clocks() + " " + device.hostNanos());
        show(() -> cl.allocateShared(8, CLSharedMemory.Kind.COARSE).kind());
        show(add::copy);
        show(() -> cl.createBuffer(8, new long[0]));
        show(
            () ->
                cl.createSampler(true, CLSampler.Addressing.REPEAT, CLSampler.Filter.LINEAR)
                    .filter());
        show(
            () -> {
              CompletableFuture<String> released = new CompletableFuture<>();
              program.onRelease(() -> released.complete("program released"));
              return released.join();
            });
      }
    }

    private static void show(Supplier<Object> call) {
      try {
        System.out.println(call.get());
      } catch (UnsupportedOperationException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void optionalFeaturesReachTheDriver() throws Exception {
    assertThat(runAs("2.2"))
        .contains(
            "a word from the driver",
            "pipe of 9 x 4",
            "constant 3: 2 bytes, from 7",
            "[fromIl]",
            "[second]",
            "queue property 0x1093: 5",
            "queue property 0x1094: 4096",
            "default queue",
            "on device: true",
            "4 sub-groups of 8",
            "Clocks[deviceNanos=11, hostNanos=22] 22",
            "program released",
            "a buffer with properties needs OpenCL 3.0");
  }

  @Test
  void anOldDeviceIsToldWhichVersionACallNeeds() throws Exception {
    assertThat(runAs("1.2"))
        .contains(
            "createPipe needs OpenCL 2.0",
            "buildIL needs OpenCL 2.1",
            "createDeviceQueue needs OpenCL 2.0",
            "sub-groups needs OpenCL 2.1",
            "clocks needs OpenCL 2.1",
            "allocateShared needs OpenCL 2.0",
            "CLKernel[add]",
            "onRelease needs OpenCL 2.2",
            " has 1.2",
            "LINEAR");
  }
}
