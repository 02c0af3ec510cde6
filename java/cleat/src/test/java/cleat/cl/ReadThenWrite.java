package cleat.cl;

import cleat.mem.IntArray;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.Consumer;

/** Ways to send what a read that has not ended puts in memory off the heap. */
final class ReadThenWrite {
  private static final int ROUNDS = 40;

  /** Enough to keep the device busy while the transfers are enqueued. */
  private static final int COUNT = 1 << 18;

  private final CLCommandQueue queue;
  private final CLKernel add;
  private final CLBuffer from;
  private final CLBuffer to;
  private int added;

  ReadThenWrite(CLContext cl) {
    queue = cl.createQueue();
    add = cl.build(OnDevice.SOURCE).kernel("add");
    from = cl.upload(new int[COUNT]);
    to = cl.upload(new int[1]);
  }

  public static void main(String[] args) {
    try (CLContext cl = CLContext.create()) {
      new ReadThenWrite(cl).checkAll();
    }
    System.out.println("all in order");
  }

  void checkAll() {
    IntBuffer direct = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder()).asIntBuffer();
    HostData whole = HostData.of(direct);
    HostData middle = HostData.of(direct.slice(1, 1));
    CLCommandQueue other = queue.context().createQueue();
    try (IntArray array = IntArray.allocate(1)) {
      HostData offHeap = HostData.of(array);
      check("that is enqueued", whole, read -> queue.enqueueWrite(to, 0, middle).close());
      check("that blocks", whole, read -> queue.write(to, 0, middle));
      check("on another queue", middle, read -> Rig.await(other.enqueueWrite(to, 0, middle, read)));
      check("from an off-heap array", offHeap, read -> queue.enqueueWrite(to, 0, offHeap).close());
    }
  }

  private void check(String way, HostData target, Consumer<CLEvent> write) {
    int[] sent = new int[1];
    for (int round = 0; round < ROUNDS; round++) {
      queue.launch(add, Range.of(COUNT), from, 1);
      added++;
      try (CLEvent read = queue.enqueueRead(from, 0, target)) {
        write.accept(read);
      }
      queue.read(to, sent);
      Rig.check(sent[0] == added, "a write " + way + " sent " + sent[0] + " for " + added);
    }
  }
}
