package cleat.cl;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.cl.CLCommandQueue.Option;
import cleat.cl.CLEvent.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class EventTest extends OnDevice {
  @Test
  void profilingTimesAreInOrder() {
    CLCommandQueue timed = cl.createQueue(Option.PROFILING);
    int[] values = new int[1 << 16];
    CLBuffer buffer = cl.upload(values);
    CLEvent launch = timed.enqueueLaunch(kernel("add"), Range.of(values.length), buffer, 1);
    CLEvent read = timed.enqueueRead(buffer, values);
    read.waitFor();
    assertThat(
            List.of(
                launch.queuedNanos(),
                launch.submittedNanos(),
                launch.startNanos(),
                launch.endNanos(),
                read.endNanos()))
        .isSorted();
    assertThat(read.durationNanos()).isPositive();
    assertThat(read.commandType()).isEqualTo(0x11F3);
    assertRefused(CLException.class, "PROFILING", () -> queue.enqueueMarker().startNanos());
  }

  @Test
  void aListOwnsItsReferencesAndIsReusable() {
    try (CLEventList list = new CLEventList()) {
      for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 600; i++) {
          list.take(cl.createUserEvent());
        }
        CLEvent after = queue.enqueueBarrier(list);
        assertThat(after.isComplete()).isFalse();
        list.forEach(event -> ((CLUserEvent) event).complete());
        after.waitFor();
        list.waitFor();
        CLEvent first = list.get(0);
        list.clear();
        assertThat(first.isClosed()).isTrue();
      }
      list.close();
      assertRefused(IllegalStateException.class, "list is closed", () -> queue.enqueueMarker(list));
    }
  }

  @Test
  void callbacksRunOnCleatsThreadAndMayBlockOnEachOther() throws Exception {
    CLBuffer buffer = cl.upload(new int[] {8});
    CLUserEvent first = cl.createUserEvent();
    CLUserEvent second = cl.createUserEvent();
    CompletableFuture<String> seen = new CompletableFuture<>();
    CompletableFuture<Void> secondHeard = second.toFuture();
    first.onComplete(
        status -> {
          second.complete();
          secondHeard.join();
          seen.complete(status + " " + ints(buffer)[0] + " " + Thread.currentThread().getName());
        });
    first.complete();
    first.close();
    assertThat(seen.get(30, SECONDS)).isEqualTo("COMPLETE 8 cleat-callbacks");
  }

  @Test
  void aThrowingCallbackIsReportedAndStopsNothing() throws Exception {
    CompletableFuture<Throwable> reported = new CompletableFuture<>();
    Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> reported.complete(thrown));
    try {
      queue
          .enqueueMarker()
          .on(
              Status.SUBMITTED,
              status -> {
                throw new ArithmeticException("mine");
              });
      assertThat(reported.get(30, SECONDS)).hasMessage("mine");
      queue.enqueueMarker().toFuture().get(30, SECONDS);
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(before);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 1_100_000})
  void aFailedUserEventCancelsWhatWaitsForIt(int count) throws Exception {
    CLBuffer buffer = cl.upload(random(count));
    int[] back = new int[count];
    CLUserEvent gate = cl.createUserEvent();
    CLEvent written = queue.enqueueWrite(buffer, back, gate);
    CLEvent read = queue.enqueueRead(buffer, back, written);
    CompletableFuture<Status> heard = new CompletableFuture<>();
    read.onComplete(heard::complete);
    gate.fail(-42);

    assertRefused(CLException.class, "user event", read::waitFor);
    assertThat(heard.get(30, SECONDS)).isEqualTo(Status.FAILED);
    assertThatThrownBy(written.toFuture()::join).hasCauseInstanceOf(CLException.class);
    assertRefused(CLException.class, "status -42", () -> queue.enqueueMarker(gate));
    assertRefused(IllegalStateException.class, "set already", gate::complete);
    assertSame(back, new int[count]);
    cl.createQueue().read(buffer, back);
    assertSame(back, random(count));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailurePassesDownAChainOfEvents(boolean outOfOrder) {
    assumeTrue(!outOfOrder || cl.device().supports(Option.OUT_OF_ORDER), "out-of-order queues");
    CLCommandQueue chained = outOfOrder ? cl.createQueue(Option.OUT_OF_ORDER) : cl.createQueue();
    CLBuffer total = cl.upload(new int[1]);
    CLKernel add = kernel("add").setArgs(total, 1);
    CLUserEvent first = cl.createUserEvent();
    CLUserEvent second = cl.createUserEvent();
    CLEvent marker = chained.enqueueMarker(first, second);
    CLEvent launch = chained.enqueueKernel(add, Range.of(1), marker);
    CLEvent barrier = chained.enqueueBarrier(launch, second);
    CLEvent last = chained.enqueueKernel(add, Range.of(1), barrier);
    first.fail();
    second.fail();

    for (CLEvent event : List.of(marker, launch, barrier, last)) {
      assertRefused(CLException.class, "user event", event::waitFor);
      assertThat(event.status()).isEqualTo(Status.FAILED);
    }
    assertThat(ints(total)).containsExactly(0);
  }

  @Test
  void finishTellsOfCancelledCommandsThatHaveNoEvent() {
    assumeTrue(
        cl.device().platform().isPocl(), "a driver that cancels the rest of an in-order queue");
    CLBuffer total = cl.upload(new int[1]);
    CLKernel add = kernel("add").setArgs(total, 1);
    CLUserEvent gate = cl.createUserEvent();
    queue.enqueueMarker(gate).close();
    for (int i = 0; i < 20_000; i++) {
      queue.enqueue1D(add, 1, 1);
    }
    gate.fail();
    assertRefused(CLException.class, "cancelled", queue::finish);
    queue.enqueue1D(add, 1, 1);
    queue.finish();
    assertThat(ints(total)).containsExactly(1);
  }

  @Test
  void closingAnUnsetUserEventFreesThoseWhoWait() {
    CLUserEvent gate = cl.createUserEvent();
    CLEvent marker = queue.enqueueMarker(gate);
    CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS).execute(gate::close);
    assertThatThrownBy(gate::waitFor)
        .isInstanceOfAny(CLException.class, IllegalStateException.class);
    assertRefused(CLException.class, "failed", marker::waitFor);
  }
}
