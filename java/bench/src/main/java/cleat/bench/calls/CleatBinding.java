package cleat.bench.calls;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLDevice;
import cleat.cl.CLKernel;
import cleat.cl.CLPlatform;
import cleat.cl.CLUserEvent;

final class CleatBinding implements Binding {
  final CLPlatform platform = CLPlatform.getPlatforms()[0];
  private final CLDevice device = platform.getDevices(CLDevice.TYPE_ALL)[0];
  final CLContext context = CLContext.create(device);
  final CLCommandQueue queue = context.createQueue();
  final CLKernel kernel = context.build(SOURCE).kernel(KERNEL);
  final CLBuffer even = context.createBuffer(BUFFER_BYTES);
  private final CLBuffer odd = context.createBuffer(BUFFER_BYTES);
  private final CLUserEvent event = context.createUserEvent();

  CleatBinding() {
    event.complete();
  }

  @Override
  public void setInt(int index, int value) {
    kernel.setArg(index, value);
  }

  @Override
  public void setBuffer(int which) {
    kernel.setArg(0, (which & 1) == 0 ? even : odd);
  }

  @Override
  public void enqueue() {
    queue.enqueue1D(kernel, ITEMS, ITEMS);
  }

  @Override
  public void finish() {
    queue.finish();
  }

  @Override
  public int eventStatus() {
    return event.statusCode();
  }

  @Override
  public int computeUnits() {
    return device.computeUnits();
  }

  @Override
  public long maxAllocationBytes() {
    return device.maxAllocationBytes();
  }
}
