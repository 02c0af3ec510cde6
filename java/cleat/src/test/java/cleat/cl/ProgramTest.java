package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ProgramTest extends OnDevice {
  private int runOnce(CLKernel kernel) {
    CLBuffer out = cl.upload(new int[] {1});
    queue.launch(kernel, Range.of(1), out, 2);
    return ints(out)[0];
  }

  @Test
  void aFailedBuildQuotesTheOffendingLine() {
    String source = "kernel void broken(global int *out) {\n  out[0] = undeclared + 1;\n}\n";
    assertRefused(CLException.class, "out[0] = undeclared + 1;", () -> cl.build(source));
    assertRefused(
        CLException.class, "out[0] = undeclared + 1;", () -> cl.compile(source, "", Map.of()));
    assertRefused(IllegalArgumentException.class, "NUL", () -> cl.build("\0"));
  }

  @Test
  void kernelsAreListedAndDescribed() {
    CLProgram program = cl.build(SOURCE);
    assertThat(program.kernels())
        .extracting(CLKernel::name)
        .containsExactlyInAnyOrder("scale", "add");
    assertThat(program.kernel("add").arguments())
        .map(Object::toString)
        .containsExactly("global int* data", "int amount");
    assertThat(program.kernel("add").workGroupSize(cl.device()))
        .isBetween(1L, cl.device().maxWorkGroupSize());
    assertThat(program.binaryType()).isEqualTo(CLProgram.BinaryType.EXECUTABLE);
    assertRefused(
        CLException.class, "no kernel subtract; it has [", () -> program.kernel("subtract"));
    assertRefused(
        IllegalArgumentException.class, "binaries", () -> program.infoBytes(CLProgram.BINARIES));
  }

  @Test
  void aBinaryRunsAgain() {
    List<byte[]> binaries = cl.build(SOURCE).binaries();
    assertThat(runOnce(cl.loadBinaries(binaries, "").kernel("add"))).isEqualTo(3);
    assertRefused(IllegalArgumentException.class, "binary", () -> cl.loadBinaries(List.of(), ""));
  }

  @Test
  void compiledPartsLink() {
    CLProgram helper =
        cl.compile("int twice(int x) { return FACTOR * x; }", "-DFACTOR=2", Map.of());
    CLProgram caller =
        cl.compile(
            "#include \"twice.h\"\nkernel void run(global int *out, int x) { *out += twice(x); }",
            "",
            Map.of("twice.h", "int twice(int);"));
    assertRefused(IllegalStateException.class, "linked", () -> caller.kernel("run"));
    CLKernel run = cl.link(List.of(caller, helper), "").kernel("run");
    assertThat(runOnce(run)).isEqualTo(5);
    assertRefused(IllegalArgumentException.class, "got Long", () -> run.setArg(0, 8L));
    assertRefused(CLException.class, "linking failed", () -> cl.link(List.of(caller), ""));
  }
}
