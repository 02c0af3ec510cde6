package cleat.bench.calls;

import static cleat.bench.calls.Natives.check;

import org.lwjgl.opencl.CL10;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The loops of {@link JavaCalls}, in C. */
@State(Scope.Thread)
@OperationsPerInvocation(JavaCalls.CALLS)
public class NativeCalls {
  private static final int CALLS = JavaCalls.CALLS;

  private final LwjglBinding raw = LwjglBinding.prepared();

  @Benchmark
  public void setInt() {
    check(Natives.repeatSetInt(raw.kernel, CALLS));
  }

  @Benchmark
  public void setBuffer() {
    check(Natives.repeatSetBuffer(raw.kernel, raw.even, raw.odd, CALLS));
  }

  @Benchmark
  public void enqueue() {
    check(Natives.repeatEnqueue(raw.queue, raw.kernel, Binding.ITEMS, CALLS));
    raw.finish();
  }

  @Benchmark
  public void eventStatus() {
    check(Natives.repeatEventStatus(raw.event, CALLS));
  }

  @Benchmark
  public void intInfo() {
    check(
        Natives.repeatDeviceInfo(
            raw.device, CL10.CL_DEVICE_MAX_COMPUTE_UNITS, Integer.BYTES, CALLS));
  }

  @Benchmark
  public void longInfo() {
    check(
        Natives.repeatDeviceInfo(raw.device, CL10.CL_DEVICE_MAX_MEM_ALLOC_SIZE, Long.BYTES, CALLS));
  }
}
