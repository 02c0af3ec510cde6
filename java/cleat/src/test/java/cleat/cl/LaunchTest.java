package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.Engine;
import cleat.KeyType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LaunchTest extends OnDevice {
  private static final Class<IllegalArgumentException> WRONG = IllegalArgumentException.class;
  private static final String KINDS =
      """
      typedef float real;
      typedef struct { int a; float b; } pair;
      kernel void values(global long *out, char c, ushort s, uint i, ulong l, real r, float3 v, uchar2 u, pair p,
                         global int *nothing) {
        out[0] = c; out[1] = s; out[2] = i; out[3] = l; out[4] = r; out[5] = v.x + v.z; out[6] = u.y;
        out[7] = p.a + p.b; out[8] = nothing == 0;
      }
      kernel void reverse(global int *data, local int *tile) {
        tile[get_local_id(0)] = data[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
      }
      kernel void place(global int *out) {
        size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        out[x + 2 * y + 4 * z] = 100 * z + 10 * y + x + 1000 * get_local_size(1);
      }
      """;

  private record Pair(int a, float b) implements CLValue {
    @Override
    public String typeName() {
      return "pair";
    }

    @Override
    public int byteSize() {
      return 8;
    }

    @Override
    public void writeTo(ByteBuffer to) {
      to.putInt(a).putFloat(b);
    }
  }

  private static Object[] values(CLBuffer out) {
    return new Object[] {
      out,
      (byte) -3,
      '\uFFFF',
      -1,
      5,
      6f,
      new Float3(1, 20, 300),
      new Byte2((byte) 0, (byte) 200),
      new Pair(4, 5),
      CLKernel.NULL_POINTER
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyKindOfValueArrives(boolean scratchPage) {
    CLSettings.setScratchPageEnabled(scratchPage);
    try {
      long[] seen = new long[9];
      CLBuffer out = cl.upload(seen);
      queue.launch(cl.build(KINDS).kernel("values"), Range.of(1), values(out));
      queue.read(out, seen);
      assertThat(seen).containsExactly(-3, 65535, 0xFFFFFFFFL, 5, 6, 301, 200, 9, 1);
    } finally {
      CLSettings.setScratchPageEnabled(true);
    }
  }

  @Test
  @SuppressWarnings("NullAway")
  void wrongArgumentsAreNamed() {
    CLBuffer data = cl.upload(new float[1]);

    CLKernel scale = kernel("scale");
    Range one = Range.of(1);
    assertThatThrownBy(() -> queue.launch(scale, one, data, 2.0, 1))
        .isInstanceOf(WRONG)
        .hasMessage("kernel scale, argument 1 (float factor): got Double");
    assertRefused(
        WRONG, "(global float* data): got Long", () -> queue.launch(scale, one, 8L, 2f, 1));
    assertRefused(
        WRONG,
        "(global float* data): got float[]",
        () -> queue.launch(scale, one, new float[1], 2f, 1));
    assertRefused(
        WRONG, "(int count): got CLBuffer", () -> queue.launch(scale, one, data, 2f, data));
    assertRefused(WRONG, "(int count): got Long", () -> scale.setArg(2, 1L));
    assertRefused(WRONG, "takes 3 arguments, and got 2", () -> queue.launch(scale, one, data, 2f));
    assertRefused(
        NullPointerException.class, "data): got null", () -> queue.launch(scale, one, null, 2f, 1));
    assertRefused(IndexOutOfBoundsException.class, "has 3 arguments", () -> scale.setArg(3, 1));
    assertRefused(
        IllegalStateException.class, "data) has not been set", () -> queue.enqueue1D(scale, 1, 0));
  }

  @Test
  void typedefsVectorsAndSignsAreChecked() {
    CLKernel kernel = cl.build(KINDS).kernel("values");
    assertRefused(WRONG, "got Double", () -> kernel.setArg(5, 1.0));
    assertRefused(WRONG, "(float3 v): got Int3", () -> kernel.setArg(6, new Int3(1, 2, 3)));
    assertRefused(WRONG, "got the negative Integer -1", () -> kernel.setArg(4, -1));
    assertRefused(WRONG, "got LocalMemory", () -> kernel.setArg(0, LocalMemory.ofBytes(4)));
  }

  @Test
  void localMemoryIsPassedAndBounded() {
    CLKernel reverse = cl.build(KINDS).kernel("reverse");
    CLBuffer data = cl.upload(new int[] {1, 2, 3, 4});
    queue.launch(reverse, Range.of(3).withLocal(2).roundedUp(), data, LocalMemory.ofBytes(8));
    assertThat(ints(data)).containsExactly(2, 1, 4, 3);
    assertThat(reverse.localMemoryBytes(cl.device())).isGreaterThanOrEqualTo(8);
    LocalMemory tooMuch = LocalMemory.ofBytes(cl.device().localMemoryBytes() + 1);
    assertRefused(
        CLException.class, "local", () -> queue.launch(reverse, Range.of(4), data, tooMuch));
  }

  @Test
  void rangesReachTheKernelInEveryDimension() {
    CLBuffer out = cl.upload(new int[8]);
    CLKernel place = cl.build(KINDS).kernel("place").setArg(0, out);
    queue.enqueue3D(place, 2, 2, 2, 1, 1, 1);
    assertThat(ints(out)).containsExactly(1000, 1001, 1010, 1011, 1100, 1101, 1110, 1111);
    queue.enqueue2D(place, 2, 2, 1, 2);
    queue.enqueueKernel(place, Range.of(1, 2, 1).withOffset(1, 0, 1).withLocal(1, 2, 1));
    queue.enqueue1D(place, 1, 0);
    assertThat(ints(out)).containsExactly(1000, 2001, 2010, 2011, 1100, 2101, 1110, 2111);
    assertRefused(
        CLException.class,
        "kernel place over Range[3] in groups of [2]",
        () -> queue.enqueue1D(place, 3, 2));
    assertRefused(WRONG, "-1", () -> queue.enqueue1D(place, -1, 0));
    assertRefused(WRONG, "local size", () -> queue.enqueue2D(place, 2, 2, 1, 0));
  }

  @Test
  void threadsThatShareAKernelKeepTheirOwnArguments() {
    CLKernel add = kernel("add");
    List<CompletableFuture<Integer>> totals = new ArrayList<>();
    for (int thread = 1; thread <= 4; thread++) {
      int amount = thread;
      Supplier<Integer> count =
          () -> {
            CLCommandQueue own = cl.createQueue();
            CLBuffer total = cl.upload(new int[1]);
            for (int i = 0; i < 500; i++) {
              own.launch(add, Range.of(1), total, amount);
            }
            own.finish();
            return ints(total)[0];
          };
      totals.add(CompletableFuture.supplyAsync(count, task -> new Thread(task).start()));
    }
    assertThat(totals.stream().map(CompletableFuture::join)).containsExactly(500, 1000, 1500, 2000);
  }

  @Test
  void aCopyOfACopyHasArgumentsOfEveryKind() {
    CLKernel kernel =
        cl.build(
                """
                kernel void sum(global int *out, global int *none, local int *room, int4 v, char c, long l) {
                  room[1] = v.w + c;
                  *out = room[1] + (l >> 32) + (none == 0);
                }
                """)
            .kernel("sum");
    CLBuffer out = cl.createBuffer(4);
    queue.launch(
        kernel,
        Range.of(1),
        out,
        CLKernel.NULL_POINTER,
        new LocalMemory(8),
        new Int4(0, 0, 0, 20),
        (byte) 4,
        300L << 32);
    queue.fill(out, 0);
    queue.enqueue1D(kernel.copy().copy(), 1, 1);
    assertThat(ints(out)).containsExactly(325);
  }

  @Test
  void aCopyHasTheArgumentsAndGoesItsOwnWay() {

    CLBuffer total = cl.upload(new int[1]);
    CLKernel add = kernel("add").setArgs(total, 1);
    CLKernel copy = add.copy();
    add.setArg(1, 10);
    queue.enqueue1D(add, 1, 1);
    queue.enqueue1D(copy, 1, 1);
    assertThat(ints(total)).containsExactly(11);
  }

  @Test
  void aNativeKernelHasItsBuffersUntilItReturns() {
    assumeTrue(cl.device().supportsNativeKernels(), "native kernels");
    CLBuffer buffer = cl.upload(new int[] {1, 2});
    CompletableFuture<CLMapping> kept = new CompletableFuture<>();
    queue.enqueueNativeKernel(
        memory -> {
          memory.get(0).putInt(4, 41 + memory.get(0).getInt(0));
          kept.complete(memory.get(0));
        },
        List.of(buffer));
    assertThat(ints(buffer)).containsExactly(1, 42);
    assertRefused(IllegalStateException.class, "unmapped", () -> kept.join().getInt(0));
  }

  @Test
  void finishTellsOfACancelledSortThatHasNoEvent() {
    assumeTrue(cl.isPocl, "a driver that cancels the rest of an in-order queue");
    try (Engine engine = Engine.wrap(queue)) {
      CLUserEvent never = cl.createUserEvent();
      queue.enqueueMarker(never);
      engine.sort(cl.upload(new int[] {2, 1}), KeyType.I32);
      never.fail();
      assertRefused(CLException.class, "cancelled", queue::finish);
      queue.finish();
    }
  }

  @Test
  void anEngineSortsBetweenKernels() {
    int[] keys = random(5000);
    CLBuffer buffer = cl.upload(keys);
    CLKernel add = kernel("add");
    int[] expected = Arrays.stream(keys).map(key -> key + 7).sorted().map(key -> key - 1).toArray();
    try (Engine engine = Engine.wrap(queue)) {
      queue.launch(add, Range.of(keys.length), buffer, 7);
      engine.sort(buffer, KeyType.I32);
      queue.launch(add, Range.of(keys.length), buffer, -1);
      assertSame(ints(buffer), expected);

      CLBuffer few = cl.upload(new int[] {0, 1, 3, 2, 9});
      CLUserEvent go = cl.createUserEvent();
      CLEvent sorted = engine.enqueueSort(few, KeyType.I32, 1, 3, true, go);
      assertThat(sorted.isComplete()).isFalse();
      go.complete();
      assertThat(ints(few)).containsExactly(0, 3, 2, 1, 9);

      CLUserEvent never = cl.createUserEvent();
      CLEvent cancelled = engine.enqueueSort(few, KeyType.I32, never);
      never.fail();
      assertRefused(CLException.class, "failed", cancelled::waitFor);
      assertRefused(
          IndexOutOfBoundsException.class,
          "5",
          () -> engine.enqueueSort(few, KeyType.I32, 3, 3, false));
      assertRefused(WRONG, "whole keys", () -> engine.sort(few, KeyType.F64));
    }
  }
}
