package cleat.mem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cleat.Engine;
import cleat.Engines;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLEvent;
import cleat.cl.CLUserEvent;
import cleat.cl.Range;
import cleat.text.StringTable;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest {
  private static final int[] VALUES = new Random(1).ints(100_000).toArray();

  @Test
  void pinnedAndPlainArraysAndTheirSlicesTravel() {
    try (CLContext context = Devices.contextOrSkip();
        IntArray plain = IntArray.copyOf(VALUES)) {
      CLCommandQueue queue = context.createQueue();
      IntArray pinned = IntArray.allocate(context, VALUES.length);
      assertThat(pinned.isPinned() && !plain.isPinned()).isTrue();
      assertThat(pinned.toArray()).containsOnly(0);
      CLBuffer buffer = context.upload(plain);
      queue.read(buffer, pinned);
      assertThat(pinned.toArray()).isEqualTo(VALUES);

      queue.write(buffer, pinned.slice(7, 10));
      queue.read(buffer, plain.slice(1, 5));
      assertThat(plain.slice(0, 6).toArray())
          .containsExactly(VALUES[0], VALUES[7], VALUES[8], VALUES[9], VALUES[3], VALUES[5]);
      IntArray readOnly = IntArray.wrap(ByteBuffer.allocateDirect(8).asReadOnlyBuffer());
      assertThatThrownBy(() -> queue.read(buffer, readOnly)).hasMessageContaining("read-only");
    }
  }

  @Test
  void aContextClosesItsPinnedArraysAndTheirViewsStaySafe() {
    CLContext context = Devices.contextOrSkip();
    assertThat(IntArray.allocate(context, 0).toArray()).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> IntArray.allocate(context, 1L << 44));
    IntArray pinned = IntArray.allocate(context, 1 << 20);
    IntBuffer view = pinned.asBuffer();
    context.close();
    System.gc();
    assertThatIllegalStateException().isThrownBy(() -> pinned.get(0));
    assertThatIllegalStateException().isThrownBy(() -> IntArray.allocate(context, 1));
    assertThat(view.put(1000, 5).get(1000)).isEqualTo(5);
  }

  @Test
  void aPendingTransferOutlivesItsArraysClose() {
    try (CLContext context = Devices.contextOrSkip()) {
      CLCommandQueue queue = context.createQueue();
      CLBuffer buffer = context.createBuffer(4L * VALUES.length);
      CLUserEvent gate = context.createUserEvent();
      CLEvent written;
      try (IntArray array = IntArray.copyOf(VALUES)) {
        written = queue.enqueueWrite(buffer, array, gate);
      }
      System.gc();
      gate.complete();
      written.waitFor();
      int[] back = new int[VALUES.length];
      queue.read(buffer, back);
      assertThat(back).isEqualTo(VALUES);
    }
  }

  @Test
  void anArraySortsOnTheDevice() {
    try (Engine device = Engines.openOrSkip(Devices.SELECTOR);
        IntArray array = IntArray.copyOf(VALUES)) {
      device.sort(array);
      assertThat(array.toArray()).isEqualTo(Arrays.stream(VALUES).sorted().toArray());
    }
  }

  @Test
  void aStringTableIsOneArgument() {
    String source =
        """
        #include <cleat/strings.h>
        kernel void digest(global const cleat_strings *table, global int *out) {
          cleat_string string = cleat_strings_at(table, get_global_id(0));
          uint hash = 1;
          for (ulong i = 0; i < string.length; i++) hash = 31 * hash + (char) string.bytes[i];
          out[get_global_id(0)] = hash;
        }
        """;
    List<String> strings = List.of("", "a\0b", "日本語", "x".repeat(20_000));
    try (CLContext context = Devices.contextOrSkip();
        StringTable table = StringTable.of(strings);
        StringTable empty = StringTable.of(List.of())) {
      CLCommandQueue queue = context.createQueue();
      int[] digests = new int[strings.size()];
      CLBuffer out = context.upload(digests);
      queue.launch(
          context.build(source).kernel("digest"),
          Range.of(digests.length),
          table.upload(context),
          out);
      queue.read(out, digests);
      assertThat(digests)
          .isEqualTo(strings.stream().mapToInt(s -> Arrays.hashCode(s.getBytes(UTF_8))).toArray());
      assertThat(empty.upload(context).byteSize()).isPositive();
    }
  }
}
