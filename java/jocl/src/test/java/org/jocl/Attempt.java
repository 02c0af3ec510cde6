package org.jocl;

import static org.jocl.CL.*;

import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import programs.Session;

/** One of {@link Operations}, with a queue of its own, and all that it leaves to be released. */
final class Attempt implements FaultSweep.Trial {
  final cl_command_queue queue;

  private final Session s;
  private final Consumer<Attempt> operation;
  private final Deque<Runnable> releases = new ArrayDeque<>();
  private final List<cl_event> gates = new ArrayList<>();

  Attempt(Session s, Consumer<Attempt> operation) {
    this.s = s;
    this.operation = operation;
    queue = clCreateCommandQueue(s.context, s.device, 0, null);
  }

  @Override
  public void run() {
    operation.accept(this);
  }

  /** The operation may release it sooner, or leave the handle unfilled. */
  <T extends NativePointerObject> T own(T handle) {
    releases.push(
        () -> {
          try {
            Resource.of(handle, Kind.EVENT, CL_INVALID_VALUE).release();
          } catch (Failure goneAlready) {
            // Whether anything is left over is for the driver's ledger to say.
          }
        });
    return handle;
  }

  cl_event event() {
    return own(new cl_event());
  }

  cl_event[] gate() {
    cl_event gate = own(clCreateUserEvent(s.context, null));
    gates.add(gate);
    return new cl_event[] {gate};
  }

  void open(cl_event[] gate) {
    clSetUserEventStatus(gate[0], CL_COMPLETE);
    gates.remove(gate[0]);
  }

  /** Through the event, which is all that tells of a quiet failure. */
  void await(cl_event event) {
    clWaitForEvents(1, new cl_event[] {event});
  }

  cl_mem upload(int... values) {
    cl_mem[] made = new cl_mem[1];
    FakeGpu.spare(() -> made[0] = s.upload(values));
    return own(made[0]);
  }

  int[] download(cl_mem buffer, int count) {
    int[] values = new int[count];
    clEnqueueReadBuffer(queue, buffer, true, 0, 4L * count, Pointer.to(values), 0, null, null);
    return values;
  }

  @Override
  public void recover() {
    List.copyOf(gates).forEach(gate -> open(new cl_event[] {gate}));
    clFinish(queue);
  }

  @Override
  public void close() {
    recover();
    releases.forEach(Runnable::run);
    clReleaseCommandQueue(queue);
  }
}
