package cleat.foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cleat.Engine;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.internal.CLAccess;
import cleat.internal.Downcalls;
import cleat.internal.Span;
import cleat.internal.Uses;
import cleat.mem.OffHeapArray;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts and transfers on the caller's own native {@link MemorySegment}, without a copy. Each blocks
 * inside a downcall, so an attempt to close the segment's arena meanwhile fails, and a segment that
 * is closed or confined to another thread is refused as the JDK refuses it.
 */
@SuppressWarnings("restricted")
public final class Segments {
  // Linked on first use, so that a view needs no native access. In a class's initializer, a missing
  // library or a refusal would turn into a NoClassDefFoundError that names neither.
  private static volatile @Nullable MethodHandle sort;
  private static volatile @Nullable MethodHandle transfer;

  private Segments() {}

  private static MethodHandle sortFunction() {
    if (sort == null) {
      sort = link(Downcalls.sort(), JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS);
    }
    return sort;
  }

  private static MethodHandle transferFunction() {
    if (transfer == null) {
      transfer =
          link(
              Downcalls.transfer(),
              JAVA_LONG,
              JAVA_LONG,
              JAVA_LONG,
              ADDRESS,
              JAVA_LONG,
              JAVA_BOOLEAN);
    }
    return transfer;
  }

  private static MethodHandle link(long address, MemoryLayout... arguments) {
    return Linker.nativeLinker()
        .downcallHandle(
            MemorySegment.ofAddress(address), FunctionDescriptor.of(JAVA_INT, arguments));
  }

  /**
   * A view of an array of any size, which is read-only if the array is. After the array closes it
   * reads stale bytes or zeros, and its writes are lost.
   */
  public static MemorySegment of(OffHeapArray array) {
    long bytes = array.byteSize();
    // The segment's scope holds this buffer, which keeps all of the array's addresses reserved.
    MemorySegment start =
        MemorySegment.ofBuffer(Span.of(array).view(0, (int) Math.min(bytes, Integer.MAX_VALUE)));
    if (start.byteSize() == bytes) {
      return start;
    }
    MemorySegment whole = start.reinterpret(bytes);
    return array.isReadOnly() ? whole.asReadOnly() : whole;
  }

  /** Sorts a segment of elements such as {@code JAVA_INT}, as {@code Cleat.sort} does an array. */
  public static void sort(MemorySegment keys, ValueLayout element) {
    sort(0, keys, element);
  }

  /** As {@link #sort(MemorySegment, ValueLayout)}, on an engine. */
  public static void sort(Engine engine, MemorySegment keys, ValueLayout element) {
    Objects.requireNonNull(engine, "the engine is null");
    try (Uses uses = new Uses()) {
      sort(uses.engine(engine), keys, element);
    }
  }

  private static void sort(long engine, MemorySegment keys, ValueLayout element) {
    check(keys, true);
    int type = typeOf(element);
    if (keys.byteSize() % element.byteSize() != 0) {
      throw new IllegalArgumentException(
          ("the segment has " + keys.byteSize() + " bytes,")
              + (" which is no multiple of an element's " + element.byteSize()));
    }
    long count = keys.byteSize() / element.byteSize();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment outcome = arena.allocate(Downcalls.OUTCOME_BYTES, Long.BYTES);
      int status = (int) sortFunction().invokeExact(engine, keys, count, type, outcome);
      Downcalls.finishSort(status, outcome.toArray(JAVA_BYTE));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }

  /** C's cleat_type. */
  private static int typeOf(ValueLayout element) {
    if (element.byteSize() > 1 && !element.order().equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException("the layout " + element + " is not in native byte order");
    }
    return switch (element.carrier().getName()) {
      case "byte" -> 0;
      case "short" -> 2;
      case "char" -> 3;
      case "int" -> 4;
      case "long" -> 6;
      case "float" -> 8;
      case "double" -> 9;
      default -> throw new IllegalArgumentException("the layout " + element + " is of no number");
    };
  }

  /** Copies a whole segment into a buffer, from byte {@code offset}, and waits for the copy. */
  public static void write(CLCommandQueue queue, CLBuffer buffer, long offset, MemorySegment from) {
    transfer(queue, buffer, offset, from, true);
  }

  /** Fills a whole segment from a buffer, from byte {@code offset}, and waits for the copy. */
  public static void read(CLCommandQueue queue, CLBuffer buffer, long offset, MemorySegment to) {
    transfer(queue, buffer, offset, to, false);
  }

  private static void transfer(
      CLCommandQueue queue, CLBuffer buffer, long offset, MemorySegment host, boolean toDevice) {
    check(host, !toDevice);
    long bytes = host.byteSize();
    CLAccess.transfer(
        queue,
        buffer,
        offset,
        bytes,
        toDevice,
        (rawQueue, rawBuffer) -> {
          try {
            return bytes == 0
                ? 0
                : (int)
                    transferFunction()
                        .invokeExact(rawQueue, rawBuffer, offset, host, bytes, toDevice);
          } catch (RuntimeException | Error e) {
            throw e;
          } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
          }
        });
  }

  private static void check(MemorySegment segment, boolean written) {
    if (!segment.isNative()) {
      throw new IllegalArgumentException(
          "the segment is on the heap; pass its array to Cleat.sort, or to the queue");
    }
    if (written && segment.isReadOnly()) {
      throw new IllegalArgumentException("the segment is read-only");
    }
  }
}
