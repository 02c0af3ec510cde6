package cleat.cl;

import static cleat.cl.Rig.*;
import static java.nio.charset.StandardCharsets.US_ASCII;

import cleat.cl.CLCommandQueue.Option;
import cleat.cl.CLMemory.Flag;
import cleat.mem.IntArray;
import cleat.testing.FakeGpu;
import cleat.text.StringTable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What {@link SweepTest} sweeps of the calls that make objects and ask about them. */
final class ObjectOperations {
  private ObjectOperations() {}

  private static void askAndClose(CLObject object) {
    try (object) {
      askAll(object);
    }
  }

  static void platforms(Rig r) {
    CLPlatform platform = CLPlatform.getPlatforms()[0];
    askAll(CLPlatform.adopt(platform.handle()));
    expect(platform.getDevices(CLDevice.TYPE_GPU), new CLDevice[] {r.device});
    expect(platform.extensionFunction("clNone").isPresent(), false);
    platform.unloadCompiler();
  }

  static void devices(Rig r) {
    askAll(CLDevice.adopt(r.device.handle()));
    expect(r.device.supports(Option.PROFILING), true);
    expect(r.device.infoString(0x102B), "Fake GPU");
    expect(r.device.infoBytes(0x102B).length, "Fake GPU".length() + 1);
    expect(r.device.infoLong(0x1000), CLDevice.TYPE_GPU);
    expect(r.device.infoInt(0x1001), 0xfa4e);
  }

  static void subDevices(Rig r) {
    Arrays.stream(r.device.splitEqually(1)).forEach(CLDevice::close);
    try (CLDevice part = r.device.splitByCounts(1)[0];
        CLDevice adopted = CLDevice.adopt(part.handle())) {
      expect(adopted.parent().orElseThrow(), r.device);
      CLContext.create(part).close();
      adopted.close();
      check(adopted.isClosed(), "a sub-device passes for a root device");
    }
  }

  static void contexts(Rig r) {
    askAndClose(CLContext.create(List.of(r.device), text -> {}));
    CLContext.create("gpu").close();
    CLContext.adopt(r.cl.handle()).close();
    CompletableFuture<Void> freed = new CompletableFuture<>();
    try (CLContext context = CLContext.create(r.device)) {
      context.onRelease(() -> freed.complete(null));
    }
    freed.join();
  }

  static void queues(Rig r) {
    askAndClose(r.cl.createQueue(Option.PROFILING));
    askAndClose(r.cl.createDeviceQueue(r.device, 0));
    r.cl.adoptQueue(r.queue.handle()).close();
  }

  static void buffers(Rig r) {
    r.cl.createBuffer(BYTES, new long[] {}).close();
    CompletableFuture<Void> freed = new CompletableFuture<>();
    try (CLBuffer buffer = r.cl.upload(values(COUNT), Flag.READ_ONLY);
        CLBuffer adopted = r.cl.adoptBuffer(buffer.handle())) {
      buffer.onRelease(() -> freed.complete(null));
      askAll(adopted);
      r.expectIn(adopted, values(COUNT));
    }
    freed.join();
  }

  static void subBuffers(Rig r) {
    CLBuffer whole = r.filled(COUNT);
    try (CLBuffer older = whole.subBuffer(0, BYTES);
        CLBuffer younger = whole.subBuffer(0, BYTES / 2)) {
      r.expectIn(younger, values(COUNT / 2));
    }
  }

  static void buffersInHostMemory(Rig r) {
    try (IntArray array = IntArray.copyOf(values(COUNT));
        CLBuffer buffer = r.cl.createBufferIn(HostData.of(array))) {
      r.expectIn(buffer, values(COUNT));
    }
  }

  /** Pinned memory goes back to the driver once its array is unreachable. */
  static void pinnedArrays(Rig r) {
    try {
      readIntoPinned(r);
    } finally {
      System.gc();
    }
  }

  private static void readIntoPinned(Rig r) {
    try (IntArray array = IntArray.allocate(r.cl, COUNT)) {
      r.queue.read(r.filled(COUNT), array);
      expect(array.toArray(), values(COUNT));
    }
  }

  static void stringTables(Rig r) {
    try (StringTable table = StringTable.of(List.of("a", "bc"));
        CLBuffer buffer = table.upload(r.cl)) {
      int[] expected = new int[(int) (buffer.byteSize() / Integer.BYTES)];
      CLBuffer reference = r.given(() -> table.upload(r.cl));
      FakeGpu.spare(() -> r.queue.read(reference, expected));
      r.expectIn(buffer, expected);
    }
  }

  static void images(Rig r) {
    ImageShape shape = ImageShape.of2D(8, 8);
    expect(r.cl.imageFormats(shape.type()).contains(ImageFormat.RGBA8), true);
    r.filled(COUNT).asImage(ImageFormat.RGBA8).close();
    try (CLImage image = r.cl.createImage(shape, ImageFormat.RGBA8);
        CLImage adopted = r.cl.adoptImage(image.handle())) {
      askAll(adopted);
      expect(adopted.shape(), shape);
    }
  }

  static void samplersAndPipes(Rig r) {
    try (CLSampler sampler =
        r.cl.createSampler(true, CLSampler.Addressing.REPEAT, CLSampler.Filter.LINEAR)) {
      askAndClose(r.cl.adoptSampler(sampler.handle()));
    }
    try (CLPipe pipe = r.cl.createPipe(4, 9)) {
      askAndClose(r.cl.adoptPipe(pipe.handle()));
    }
  }

  static void programs(Rig r) {
    try (CLProgram program = r.cl.build(OnDevice.SOURCE)) {
      askAndClose(r.cl.adoptProgram(program.handle()));
      expect(program.buildLog(r.device), spared(() -> program.buildLog(r.device)));
      program.onRelease(() -> {});
    }
  }

  static void programsWithoutSource(Rig r) {
    byte[] code = OnDevice.SOURCE.getBytes(US_ASCII);
    r.cl.buildIL(code, "", Map.of(3, true)).close();
    try (CLProgram program = r.cl.builtInKernels("second")) {
      expect(program.kernelNames(), List.of("second"));
    }
  }

  static void kernels(Rig r) {
    CLProgram program = r.program();
    program.kernels().forEach(CLKernel::close);
    try (CLKernel add = program.kernel("add");
        CLKernel adopted = r.cl.adoptKernel(add.handle())) {
      expect(adopted.arguments().toString(), "[global int* data, int amount]");
      askAll(adopted);
    }
  }

  static void kernelsOnADevice(Rig r) {
    CLKernel add = r.add();
    Supplier<long[]> answers =
        () ->
            new long[] {
              add.workGroupSize(r.device),
              add.preferredWorkGroupMultiple(r.device),
              add.requiredWorkGroupSize(r.device)[0],
              add.localMemoryBytes(r.device),
              add.privateMemoryBytes(r.device),
              add.maxSubGroupSize(r.device, 32),
              add.subGroupCount(r.device, 32)
            };
    expect(answers.get(), spared(answers));
  }

  static void binaries(Rig r) {
    try (CLProgram loaded = r.cl.loadBinaries(r.program().binaries(), "")) {
      expect(loaded.kernelNames().size(), 2);
    }
  }

  static void linking(Rig r) {
    try (CLProgram part = r.cl.compile("#include \"a.h\"", "", Map.of("a.h", OnDevice.SOURCE));
        CLProgram whole = r.cl.link(List.of(part), "")) {
      expect(whole.kernelNames().size(), 2);
    }
  }
}
