package cleat.cl;

import cleat.internal.opencl.Memory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;

/**
 * An NIO buffer that only its own methods can copy: one that hides its array, or one in the other
 * byte order.
 */
final class ElementData extends HostData {
  /** The collector waits for one piece at most. */
  private static final int PIECE_BYTES = 1 << 20;

  private final Buffer buffer;
  private final int elementBytes;

  private ElementData(Buffer buffer, int elementBytes) {
    super((long) buffer.capacity() * elementBytes);
    this.buffer = buffer;
    this.elementBytes = elementBytes;
  }

  /** The most direct form of a buffer's remaining elements. */
  static HostData wrap(Buffer buffer) {
    Buffer rest = buffer.slice();
    if (rest.hasArray()) {
      return new ArrayData(rest.array(), rest.arrayOffset(), rest.capacity());
    }
    // #each short char int long float double
    if (rest instanceof java.nio.$Type$Buffer typed) {
      return wrap(rest, $Box$.BYTES, typed.order());
    }
    // #end
    return wrap(rest, 1, ByteOrder.nativeOrder());
  }

  private static HostData wrap(Buffer buffer, int elementBytes, ByteOrder order) {
    return buffer.isDirect() && order.equals(ByteOrder.nativeOrder())
        ? new NativeData.OfBuffer(buffer, (long) buffer.capacity() * elementBytes)
        : new ElementData(buffer, elementBytes);
  }

  static void checkWritable(Buffer buffer) {
    if (buffer.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
  }

  /** Throws for a view of a memory segment whose arena has closed. */
  static void touch(Buffer buffer) {
    // #each
    if (buffer instanceof java.nio.$Type$Buffer typed && typed.capacity() > 0) {
      $type$ unused = typed.get(0);
    }
    // #end
  }

  @Override
  void checkWritable() {
    checkWritable(buffer);
  }

  @Override
  int granule() {
    return elementBytes;
  }

  @Override
  void copy(long offset, long address, long size, boolean toAddress) {
    for (long done = 0; done < size; done += PIECE_BYTES) {
      int piece = (int) Math.min(size - done, PIECE_BYTES);
      Buffer part = buffer.slice((int) ((offset + done) / elementBytes), piece / elementBytes);
      copy(part, Memory.view(address + done, piece), toAddress);
    }
  }

  private static void copy(Buffer part, ByteBuffer memory, boolean toMemory) {
    // #each
    if (part instanceof java.nio.$Type$Buffer own) {
      // #if byte
      ByteBuffer other = memory;
      // #else
      java.nio.$Type$Buffer other = memory.as$Type$Buffer();
      // #end
      (toMemory ? other : own).put(toMemory ? own : other);
    }
    // #end
  }
}
