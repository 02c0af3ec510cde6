package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.cl.CLCommandQueue.Migration;
import cleat.cl.CLCommandQueue.Option;
import cleat.cl.CLEvent.Status;
import cleat.cl.CLMapping.Mode;
import cleat.cl.CLMemory.Flag;
import cleat.mem.IntArray;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class TransferTest extends OnDevice {
  /** Sizes in ints: on the scratch page, spilled, piped when blocking, and piped when pending. */
  static int[] sizes() {
    return new int[] {1, 1000, 5003, 300_001, 1_100_003};
  }

  @Test
  void everyPrimitiveArrayKeepsItsBytes() {
    byte[] bytes = new byte[64];
    new SplittableRandom(1).nextBytes(bytes);
    ByteBuffer reference = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    CLBuffer buffer = cl.upload(bytes);
    short[] shorts = new short[32];
    char[] chars = new char[32];
    long[] longs = new long[8];
    float[] floats = new float[16];
    double[] doubles = new double[8];
    queue.read(buffer, shorts);
    queue.read(buffer, chars);
    queue.enqueueRead(buffer, longs);
    queue.enqueueRead(buffer, floats);
    queue.read(buffer, doubles);
    assertThat(shorts[31]).isEqualTo(reference.getShort(62));
    assertThat(chars[31]).isEqualTo(reference.getChar(62));
    assertThat(longs[7]).isEqualTo(reference.getLong(56));
    assertThat(floats[15]).isEqualTo(reference.getFloat(60));
    assertThat(doubles[7]).isEqualTo(reference.getDouble(56));
    for (HostData data :
        List.of(
            HostData.of(shorts),
            HostData.of(chars),
            HostData.of(longs),
            HostData.of(floats),
            HostData.of(doubles))) {
      byte[] back = new byte[64];
      queue.read(cl.upload(data), back);
      assertThat(back).isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void rangesTouchNothingAroundThem(int count) {
    int[] values = random(count + 5);
    CLBuffer buffer = cl.upload(new int[count + 3]);
    queue.write(buffer, 4, HostData.of(values, 3, count));
    int[] expected = new int[count + 3];
    System.arraycopy(values, 3, expected, 1, count);
    assertSame(ints(buffer), expected);

    int[] back = new int[count + 3];
    queue.enqueueRead(buffer, 4, HostData.of(back, 1, count)).waitFor();
    assertSame(back, expected);
    assertSame(ints(cl.upload(values)), values);
  }

  @Test
  void everyKindOfNioBufferGivesItsRemainingValues() {
    List<IntBuffer> kinds = new ArrayList<>(List.of(IntBuffer.allocate(9).position(3).slice()));
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      kinds.add(ByteBuffer.allocate(24).order(order).asIntBuffer());
      kinds.add(ByteBuffer.allocateDirect(24).order(order).asIntBuffer());
    }
    for (IntBuffer host : kinds) {
      host.put(new int[] {0, 1, 2, 3, 4, 5}).position(2).limit(5);
      CLBuffer buffer = cl.upload(host.asReadOnlyBuffer());
      assertThat(ints(buffer)).containsExactly(2, 3, 4);
      queue.write(buffer, new int[] {7, 8, 9});
      queue.enqueueRead(buffer, host).waitFor();
      assertThat(host.position()).isEqualTo(2);
      assertThat(host.clear()).isEqualTo(IntBuffer.wrap(new int[] {0, 1, 7, 8, 9, 5}));
      queue.enqueueWrite(buffer, host.limit(3));
      assertThat(ints(buffer)).containsExactly(0, 1, 7);
      assertThatThrownBy(() -> queue.read(buffer, host.asReadOnlyBuffer()))
          .isInstanceOf(ReadOnlyBufferException.class);
    }
  }

  @Test
  void anOffHeapArrayMayCloseUnderItsPendingWrite() {
    CLBuffer buffer = cl.upload(new int[3]);
    CLUserEvent go = cl.createUserEvent();
    CLEvent written;
    try (IntArray array = IntArray.copyOf(new int[] {1, 2, 3})) {
      queue.write(buffer, array);
      assertThat(ints(buffer)).containsExactly(1, 2, 3);
      written = queue.enqueueWrite(buffer, array, go);
    }
    go.complete();
    written.waitFor();
    assertThat(ints(buffer)).isIn(new int[] {1, 2, 3}, new int[3]);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void aWriteSendsWhatAnEarlierReadPutInTheArray(int count) {
    int[] values = random(count);
    int[] relay = new int[count];
    CLBuffer first = cl.upload(values);
    CLBuffer second = cl.upload(relay);
    CLBuffer third = cl.upload(relay);
    CLUserEvent go = cl.createUserEvent();
    queue.enqueueRead(first, relay, go);
    queue.enqueueWrite(second, relay);
    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS).execute(go::complete);
    queue.write(third, relay);
    assertSame(ints(second), values);
    assertSame(ints(third), values);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void orderHoldsAcrossQueuesAndOutOfOrder(int count) {
    assumeTrue(cl.device().supports(Option.OUT_OF_ORDER), "out-of-order queues");
    CLCommandQueue loose = cl.createQueue(Option.OUT_OF_ORDER);
    int[] values = random(count);
    int[] relay = new int[count];
    CLBuffer source = cl.upload(values);
    CLBuffer target = cl.upload(relay);
    CLUserEvent go = cl.createUserEvent();
    CLEvent written = loose.enqueueWrite(target, relay, queue.enqueueRead(source, relay, go));
    if (cl.device().platform().isPocl()) {
      // A driver may run an out-of-order queue in order, but this one does not.
      int[] unrelated = new int[count];
      loose.read(source, unrelated);
      assertSame(unrelated, values);
    }
    go.complete();
    written.waitFor();
    assertSame(ints(target), values);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void theArrayHasItsDataWhenAnythingLaterHasEnded(int count) {
    int[] values = random(count);
    CLBuffer buffer = cl.upload(values);
    List<Consumer<CLEvent>> waits =
        List.of(
            CLEvent::waitFor,
            read -> queue.finish(),
            read -> read.toFuture().join(),
            read -> queue.enqueueMarker().waitFor(),
            read -> {
              while (!read.isComplete()) {
                Thread.onSpinWait();
              }
            });
    for (Consumer<CLEvent> wait : waits) {
      int[] back = new int[count];
      wait.accept(queue.enqueueRead(buffer, back));
      assertSame(back, values);
    }
  }

  @Test
  void aWriteSendsWhatAnEarlierReadPutInDirectMemory() {
    new ReadThenWrite(cl).checkAll();
  }

  @Test
  void theWriteOfARelayWaitsForTheHostToSeeItsReadEnd() {
    CLBuffer from = cl.upload(new int[] {4, 5});
    CLBuffer to = cl.upload(new int[2]);
    List<CLEvent> awaited = new ArrayList<>();
    Transfer.Step write =
        (c, host) -> {
          for (long event : c.scratch.getWords(c.waits, c.waitCount)) {
            awaited.add(cl.adoptEvent(event));
          }
          return BufferCommands.step(to.handle(), 0, 8, true).enqueue(c, host);
        };
    CLEvent copied;
    try (Command c = new Command(queue, Command.NO_WAITS)) {
      copied = Transfer.relay(c, 8, BufferCommands.step(from.handle(), 0, 8, false), write);
    }
    copied.waitFor();
    assertThat(ints(to)).containsExactly(4, 5);
    int commandType = 0x11D1;
    int userCommand = 0x1204;
    assertThat(awaited).anyMatch(event -> event.infoInt(commandType) == userCommand);
  }

  @Test
  void aWriteBehindAUserEventSendsWhatTheArrayHoldsWhenThatIsSet() {
    int[] late = new int[2];
    CLBuffer buffer = cl.createBuffer(8);
    CLUserEvent filled = cl.createUserEvent();
    queue.enqueueWrite(buffer, late, filled);
    Arrays.fill(late, 6);
    filled.complete();
    assertThat(ints(buffer)).containsExactly(6, 6);
  }

  @Test
  void pendingTransfersKeepTheirMemoryAndShareAThread() {
    CLBuffer buffer = cl.createBuffer(4);
    CLUserEvent go = cl.createUserEvent();
    queue.enqueueMarker(go);
    int threads = Thread.activeCount();
    int[] back = new int[300];
    for (int i = 0; i < back.length; i++) {
      queue.enqueueWrite(
          buffer, ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder()).putInt(0, i));
      queue.enqueueRead(buffer, 0, HostData.of(back, i, 1));
    }
    buffer.close();
    System.gc();
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(threads + 3);
    go.complete();
    queue.finish();
    assertSame(back, IntStream.range(0, back.length).toArray());
  }

  @Test
  void rectanglesMoveRowsOnBothSides() {
    CLBuffer matrix = cl.upload(IntStream.range(0, 16).toArray());
    Rect middle = Region.of(8, 2).at(4, 1).inRowsOf(16);
    int[] packed = new int[4];
    queue.read(matrix, middle, HostData.of(packed));
    assertThat(packed).containsExactly(5, 6, 9, 10);

    int[] wide = new int[6];
    queue
        .enqueueRead(matrix, middle, HostData.of(wide).rect(Region.of(8, 2).at(4, 0).inRowsOf(12)))
        .waitFor();
    assertThat(wide).containsExactly(0, 5, 6, 0, 9, 10);

    CLBuffer volume = cl.upload(new int[8]);
    queue.write(
        volume, Region.of(4, 1, 2).at(4, 1).inRowsOf(8, 16), HostData.of(new int[] {-1, -2}));
    queue.enqueueCopy(
        matrix,
        Region.of(8, 1).at(0, 3).inRowsOf(16),
        volume,
        Region.of(8, 1).at(0, 2).inRowsOf(8));
    assertThat(ints(volume)).containsExactly(0, 0, 0, -1, 12, 13, 0, -2);
  }

  @Test
  void fillCopyMigrateAndSubBuffersHaveTheirEffects() {
    int align = cl.device().baseAlignmentBytes();
    CLBuffer whole = cl.createBuffer(align + 16);
    queue.fill(whole, 7);
    CLBuffer tail = whole.subBuffer(align, 16);
    queue.enqueueFill(tail, 8, 8, new Int2(1, 2));
    queue.enqueueMigrate(List.of(whole), Migration.TO_DEVICE).waitFor();
    CLBuffer copy = cl.createBuffer(16, Flag.READ_ONLY);
    whole.close();
    queue.copy(tail, copy);
    queue.enqueueCopy(copy, 12, copy, 0, 4);
    assertThat(ints(copy)).containsExactly(2, 7, 1, 2);
    assertThat(tail.offset()).isEqualTo(align);
    assertThat(copy.flags()).containsExactly(Flag.READ_ONLY);
  }

  @Test
  void aMappingReadsAndWritesUntilItIsClosed() {
    CLBuffer buffer = cl.upload(new int[] {1, 2, 3, 4});
    CLMapping mapping = queue.enqueueMap(buffer, 4, 12, Mode.READ_WRITE);
    mapping.putInt(0, mapping.getInt(8) * 10);
    mapping.write(4, HostData.of(new int[] {-3}));
    assertThat(mapping.event().status()).isEqualTo(Status.COMPLETE);
    assertRefused(IndexOutOfBoundsException.class, "mapping of 12 bytes", () -> mapping.getLong(5));
    mapping.enqueueUnmap().waitFor();
    assertThat(ints(buffer)).containsExactly(1, 40, -3, 4);
    assertRefused(IllegalStateException.class, "unmapped", () -> mapping.getInt(0));

    try (CLMapping readOnly = queue.map(buffer, Mode.READ)) {
      buffer.close();
      assertThat(readOnly.getInt(4)).isEqualTo(40);
      assertRefused(IllegalStateException.class, "READ", () -> readOnly.putByte(0, (byte) 1));
    }
  }

  @Test
  void unmappingSparesAPendingMappingOfTheSameBytes() {
    CLBuffer buffer = cl.upload(new int[] {3});
    CLUserEvent go = cl.createUserEvent();
    CLMapping later = cl.createQueue().enqueueMap(buffer, 0, 4, Mode.READ, go);
    assumeTrue(cl.device().platform().isPocl(), "a driver that lets the second map overtake");
    queue.map(buffer, Mode.READ).enqueueUnmap().waitFor();
    assertThat(buffer.mapCount()).isEqualTo(2);
    go.complete();
    assertThat(later.getInt(0)).isEqualTo(3);
  }

  @Test
  void aBufferCanLieInDirectMemoryButNotOnTheHeap() {
    IntBuffer direct =
        ByteBuffer.allocateDirect(8).order(ByteOrder.nativeOrder()).asIntBuffer().put(1, 5);
    CLBuffer buffer = cl.createBufferIn(HostData.of(direct));
    queue.launch(kernel("add"), Range.of(2), buffer, 1);
    try (CLMapping mapping = queue.map(buffer, Mode.READ)) {
      assertThat(direct.get(1)).isEqualTo(6);
    }
    assertRefused(
        IllegalArgumentException.class,
        "collector moves",
        () -> cl.createBufferIn(HostData.of(new int[2])));
  }

  @Test
  void emptyThingsAreOrdinary() {
    CLBuffer empty = cl.upload(new float[0]);
    queue.launch(kernel("scale"), Range.of(0), empty, 2f, 0);
    queue.read(empty, new float[0]);
    queue.fill(empty, 1f);
    queue.copy(empty, empty);
    queue.enqueueWrite(empty, new float[0]).waitFor();
    assertThat(queue.map(empty, Mode.READ).byteSize()).isZero();
  }

  @Test
  void rangesPastEitherEndAreRefused() {
    CLBuffer buffer = cl.upload(new int[] {1, 2});
    HostData one = HostData.of(new int[1]);
    Class<IndexOutOfBoundsException> outside = IndexOutOfBoundsException.class;
    assertRefused(
        outside,
        "12 bytes at offset 0 do not fit a buffer of 8 bytes",
        () -> queue.read(buffer, new int[3]));
    for (long offset : new long[] {-1, 5, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertRefused(outside, "offset " + offset, () -> queue.write(buffer, offset, one));
      assertRefused(outside, "offset " + offset, () -> queue.enqueueRead(buffer, offset, one));
      assertRefused(
          outside, "offset " + offset, () -> queue.enqueueCopy(buffer, 0, buffer, offset, 4));
      assertRefused(outside, "offset " + offset, () -> queue.enqueueFill(buffer, offset, 4, 0));
      assertRefused(
          outside, "offset " + offset, () -> queue.enqueueMap(buffer, offset, 4, Mode.READ));
      assertRefused(outside, "offset " + offset, () -> buffer.subBuffer(offset, 4));
    }
    assertRefused(outside, "length 1", () -> HostData.of(new int[1], 1, 1));
    assertRefused(
        outside, "ends at byte 10", () -> queue.read(buffer, Region.of(2, 2).inRowsOf(8), one));
    assertRefused(
        outside, "takes 8 bytes", () -> queue.read(buffer, Region.of(4, 2).inRowsOf(4), one));
    assertRefused(IllegalArgumentException.class, "-1 bytes", () -> cl.createBuffer(-1));
    assertRefused(CLException.class, "largest allocation", () -> cl.createBuffer(Long.MAX_VALUE));
    assertThat(ints(buffer)).containsExactly(1, 2);
  }

  @Test
  void hostAccessFlagsAreKept() {
    CLBuffer buffer = cl.upload(new int[] {4}, Flag.HOST_READ_ONLY);
    assertRefused(
        IllegalArgumentException.class, "HOST_READ_ONLY", () -> queue.write(buffer, new int[1]));
    assertRefused(
        IllegalArgumentException.class, "HOST_READ_ONLY", () -> queue.map(buffer, Mode.WRITE));
    assertThat(ints(buffer)).containsExactly(4);
  }
}
