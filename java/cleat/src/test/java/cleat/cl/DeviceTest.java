package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.Engine;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Scratch;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class DeviceTest extends OnDevice {
  @Test
  void gettersAgreeWithTheQueriesThatTheyStandFor() {
    CLDevice device = cl.device();
    assertThat(CLPlatform.getPlatforms()).contains(device.platform());
    assertThat(device.platform().getDevices(CLDevice.TYPE_ALL)).contains(device);
    assertThat(device.platform().getDevices(CLDevice.TYPE_CUSTOM)).isEmpty();
    assertThat(device.versionText()).startsWith("OpenCL " + device.version());
    assertThat(device.maxWorkItemSizes()).hasSize(device.infoInt(0x1003));
    assertThat(device.maxAllocationBytes()).isBetween(1L << 20, device.globalMemoryBytes());
    assertRefused(CLException.class, "CL_INVALID_VALUE", () -> device.infoLong(0x7FFF));
    try (CLContext named = CLContext.create(device.name());
        Engine engine = Engine.wrap(queue)) {
      assertThat(named.device().name()).isEqualTo(device.name());
      assertThat(device.name()).contains(engine.name());
    }
    assertRefused(CLException.class, "no such thing", () -> CLContext.create("no such thing"));
  }

  @Test
  void everyGetterAnswers() throws ReflectiveOperationException {
    Set<String> optional = Set.of("clocks", "hostNanos", "copy");
    for (CLObject object :
        List.of(
            cl.device().platform(),
            cl.device(),
            cl,
            queue,
            cl.createBuffer(4),
            cl.build(SOURCE),
            kernel("add"))) {
      for (Method getter : object.getClass().getMethods()) {
        if (getter.getParameterCount() == 0
            && getter.getReturnType() != void.class
            && !optional.contains(getter.getName())) {
          assertThat(getter.invoke(object)).as("%s", getter).isNotNull();
        }
      }
    }
  }

  @Test
  void aSubDeviceRunsKernelsAfterItsObjectHasClosed() {
    assumeTrue(cl.device().maxSubDevices() > 1, "sub-devices");
    assertThat(cl.device().splitEqually(1)).hasSize(cl.device().computeUnits());
    CLDevice part = cl.device().splitByCounts(1)[0];
    assertThat(part.computeUnits()).isEqualTo(1);
    assertThat(part.parent()).contains(cl.device());
    try (CLContext small = CLContext.create(part)) {
      part.close();
      int[] total = {1};
      CLBuffer buffer = small.upload(total);
      CLCommandQueue own = small.createQueue();
      own.launch(small.build(SOURCE).kernel("add"), Range.of(1), buffer, 2);
      own.read(buffer, total);
      assertThat(total).containsExactly(3);
    }
    assertRefused(IllegalStateException.class, "sub-device is closed", part::name);
    assertRefused(
        IllegalArgumentException.class, "compute units", () -> cl.device().splitEqually(0));
  }

  @Test
  void aSubDeviceLastsWhileTheDriverHasAQueueOnIt() throws InterruptedException {
    assumeTrue(cl.isPocl && cl.device().maxSubDevices() > 1, "PoCL's sub-devices");
    int references = 0x1047;
    try (CLDevice part = cl.device().splitByCounts(1)[0]) {
      long lingering;
      try (CLContext small = CLContext.create(part)) {
        lingering = small.createQueue().handle();
        assertThat(OpenCL.clRetainCommandQueue(lingering)).isZero();
      }
      assertThat(part.infoInt(references)).isGreaterThan(1);
      assertThat(OpenCL.clReleaseCommandQueue(lingering)).isZero();
      collectUntil(() -> part.infoInt(references) == 1);
    }
  }

  @Test
  void anExtensionFunctionCanBeCalled() {
    CLPlatform platform = cl.device().platform();
    assertThat(platform.extensionFunction("clNoSuchFunction")).isEmpty();
    Optional<CLFunction> list = platform.extensionFunction("clIcdGetPlatformIDsKHR");
    assumeTrue(list.isPresent(), "cl_khr_icd's function");
    try (Scratch scratch = Scratch.open()) {
      long found = scratch.word(0);
      assertThat((int) list.get().call(1, found, 0)).isZero();
      assertThat(scratch.getLong(found)).isEqualTo(platform.handle());
    }
  }
}
