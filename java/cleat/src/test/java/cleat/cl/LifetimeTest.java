package cleat.cl;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.cl.CLMapping.Mode;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LifetimeTest extends OnDevice {
  private static final Class<IllegalStateException> CLOSED = IllegalStateException.class;

  @Test
  void aContextClosesWhatItMadeAndForgetsWhatIsClosed() {
    int before = cl.children.count();
    for (int i = 0; i < 100; i++) {
      cl.createBuffer(8).close();
      queue.enqueueMarker().close();
    }
    assertThat(cl.children.count()).isEqualTo(before);

    CLBuffer buffer = cl.createBuffer(8);
    CLMapping mapping = queue.map(buffer, Mode.READ);
    List<CLObject> made =
        List.of(cl, queue, buffer, kernel("add"), cl.createUserEvent(), queue.enqueueMarker());
    cl.close();
    for (CLObject object : made) {
      assertRefused(CLOSED, "is closed", object::handle);
      object.close();
    }
    assertRefused(CLOSED, "unmapped", () -> mapping.getInt(0));
    assertRefused(CLOSED, "the context is closed", () -> cl.createBuffer(8));
  }

  @Test
  void aClosedArgumentIsNamedAtTheNextLaunch() {
    CLBuffer buffer = cl.upload(new int[1]);
    CLKernel add = kernel("add").setArgs(buffer, 1);
    buffer.close();
    assertRefused(
        CLOSED,
        "argument 0 (global int* data): the CLBuffer is closed",
        () -> queue.enqueue1D(add, 1, 1));
    assertRefused(CLOSED, "the buffer is closed", () -> queue.read(buffer, new int[1]));
    add.setArg(0, cl.upload(new int[1]));
    queue.close();
    assertRefused(CLOSED, "the queue is closed", () -> queue.enqueue1D(add, 1, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 1_100_000})
  void pendingWorkOutlivesItsQueueAndBuffer(int count) {
    int[] back = new int[count];
    CLBuffer buffer = cl.upload(random(count));
    CLUserEvent go = cl.createUserEvent();
    CompletableFuture<Void> read = queue.enqueueRead(buffer, back, go).toFuture();
    buffer.close();
    go.complete();
    cl.close();
    read.join();
    assertSame(back, random(count));
  }

  @Test
  void objectsOfTwoContextsDoNotMix() {
    try (CLContext other = CLContext.create(cl.device())) {
      CLBuffer foreign = other.upload(new int[1]);
      CLKernel add = kernel("add");
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(
              () -> queue.read(foreign, new int[1]),
              () -> queue.enqueueWrite(foreign, new int[1]),
              () -> queue.copy(cl.createBuffer(4), foreign),
              () -> queue.launch(add, Range.of(1), foreign, 1),
              () -> other.createQueue().launch(add, Range.of(1), foreign, 1),
              () -> queue.enqueueMarker(other.createUserEvent()),
              () -> cl.adoptBuffer(foreign.handle()))) {
        assertRefused(IllegalArgumentException.class, "another context", call);
      }
    }
  }

  @Test
  void theCleanerClosesALeakAndSaysWhereItWasMade() throws InterruptedException {
    Queue<Throwable> leaks = new ConcurrentLinkedQueue<>();
    CountDownLatch freed = new CountDownLatch(2);
    CLSettings.reportLeaks(leaks::add);
    try {
      cl.createBuffer(8).close();
      cl.createBuffer(8).onRelease(freed::countDown);
      CLContext.create(cl.device()).createBuffer(8).onRelease(freed::countDown);
      collectUntil(
          () ->
              freed.getCount() == 0
                  && leaks.stream().anyMatch(leak -> leak.toString().contains("the context")));
    } finally {
      CLSettings.reportLeaks(null);
    }
    assertThat(leaks)
        .hasSizeBetween(2, 3)
        .allSatisfy(leak -> assertThat(leak).hasStackTraceContaining("theCleanerCloses"));
  }

  @Test
  void aContextThatHasDoneEverythingIsFreedByItsDriver() throws Exception {
    assumeTrue(cl.device().version().isAtLeast(3, 0), "OpenCL 3.0");
    CompletableFuture<Void> freed = new CompletableFuture<>();
    cl.onRelease(() -> freed.complete(null));
    int[] large = new int[1_100_000];
    CLBuffer buffer = cl.upload(large);
    queue.launch(kernel("add"), Range.of(1), buffer, 1);
    queue.enqueueWrite(
        buffer,
        new int[1],
        queue.enqueueRead(buffer, large),
        queue.enqueueRead(buffer, new int[1]));
    queue.map(buffer, Mode.READ);
    cl.close();
    freed.get(30, SECONDS);
  }

  @Test
  void rawHandlesAreAdoptedWithAReferenceOfTheirOwn() {
    CLBuffer original = cl.upload(new int[] {1});
    CLProgram program = cl.build(SOURCE);
    try (CLContext adopted = CLContext.adopt(cl.handle())) {
      CLCommandQueue sameQueue = adopted.adoptQueue(queue.handle());
      CLBuffer buffer = adopted.adoptBuffer(original.handle());
      CLKernel add = adopted.adoptKernel(program.kernel("add").handle());
      assertThat(adopted.adoptProgram(program.handle()).kernelNames())
          .containsExactlyInAnyOrder("add", "scale");
      adopted.adoptEvent(queue.enqueueMarker().handle()).waitFor();
      assertRefused(
          IllegalArgumentException.class,
          "is a buffer, not an image",
          () -> adopted.adoptImage(buffer.handle()));
      assertRefused(IllegalArgumentException.class, "handle is 0", () -> adopted.adoptQueue(0));
      cl.close();

      int[] back = new int[1];
      sameQueue.launch(add, Range.of(1), buffer, 2);
      sameQueue.read(buffer, back);
      assertThat(back).containsExactly(3);
    }
  }
}
