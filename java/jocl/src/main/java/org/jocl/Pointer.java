package org.jocl;

import cleat.internal.opencl.Memory;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * C's {@code void *}: it points into an array, a buffer, a list of handles or shared virtual
 * memory. It knows where that ends, and no call reads or writes beyond.
 */
@SuppressWarnings("ProtectedMembersInFinalClass") // They are in JOCL's API.
public final class Pointer extends NativePointerObject {
  /** A primitive array; for a heap buffer, the one behind it. */
  final @Nullable Object array;

  /** The size of what is pointed into, from its start. */
  long capacityBytes;

  /** A null pointer. */
  public Pointer() {
    array = null;
  }

  private Pointer(Object array, long bytes) {
    this.array = array;
    capacityBytes = bytes;
  }

  private Pointer(NativePointerObject[] handles) {
    array = null;
    pointers = handles;
    capacityBytes = (long) handles.length * Sizeof.POINTER;
  }

  protected Pointer(Buffer buffer) {
    if (buffer == null) {
      throw new IllegalArgumentException("The buffer may not be null");
    }
    if (!buffer.isDirect() && !buffer.hasArray()) {
      throw new IllegalArgumentException("The buffer must have an array or be direct");
    }
    this.buffer = buffer;
    array = buffer.isDirect() ? null : buffer.array();
    capacityBytes =
        array != null
            ? Memory.arrayBytes(array)
            : (long) buffer.capacity() * Elements.bytesOf(buffer);
  }

  protected Pointer(Pointer other) {
    this(other, 0);
  }

  protected Pointer(Pointer other, long byteOffset) {
    nativePointer = other.nativePointer;
    resource = other.resource;
    buffer = other.buffer;
    pointers = other.pointers;
    array = other.array;
    capacityBytes = other.capacityBytes;
    this.byteOffset = other.byteOffset + byteOffset;
  }

  public static Pointer to(byte[] values) {
    return new Pointer(values, (long) values.length * Byte.BYTES);
  }

  public static Pointer to(char[] values) {
    return new Pointer(values, (long) values.length * Character.BYTES);
  }

  public static Pointer to(short[] values) {
    return new Pointer(values, (long) values.length * Short.BYTES);
  }

  public static Pointer to(int[] values) {
    return new Pointer(values, (long) values.length * Integer.BYTES);
  }

  public static Pointer to(float[] values) {
    return new Pointer(values, (long) values.length * Float.BYTES);
  }

  public static Pointer to(long[] values) {
    return new Pointer(values, (long) values.length * Long.BYTES);
  }

  public static Pointer to(double[] values) {
    return new Pointer(values, (long) values.length * Double.BYTES);
  }

  /**
   * Points to the start of a direct buffer, or of a heap buffer's whole array. The position is
   * ignored; see {@link #toBuffer}.
   */
  public static Pointer to(Buffer buffer) {
    return new Pointer(buffer);
  }

  /** Points to a handle: to pass it to a kernel, or to have a query fill it in. */
  public static Pointer to(NativePointerObject pointer) {
    return to(pointer == null ? null : new NativePointerObject[] {pointer});
  }

  /** Points to the handles in this very array. A query fills in its null elements too. */
  public static Pointer to(NativePointerObject... pointers) {
    if (pointers == null) {
      throw new IllegalArgumentException("Pointer may not point to null objects");
    }
    return new Pointer(pointers);
  }

  /** Points to the element at the buffer's present position. */
  public static Pointer toBuffer(Buffer buffer) {
    Pointer pointer = new Pointer(buffer);
    long first = buffer.position() + (buffer.isDirect() ? 0L : buffer.arrayOffset());
    pointer.byteOffset = first * Elements.bytesOf(buffer);
    Object array = pointer.array;
    pointer.buffer = array != null ? Elements.wrap(array) : buffer.duplicate().clear();
    return pointer;
  }

  /** A pointer that many bytes further on, or back. It is checked when it is used. */
  @Override
  public Pointer withByteOffset(long byteOffset) {
    return new Pointer(this, byteOffset);
  }

  /**
   * A big-endian view of a {@code byte[]}, a {@link ByteBuffer} or shared virtual memory; null for
   * anything else. As in JOCL, {@code byteOffset} counts from the start of that memory, whatever
   * this pointer's own offset.
   *
   * @throws IllegalArgumentException if the range is not within the memory
   * @throws IllegalStateException if the memory has been freed
   */
  public ByteBuffer getByteBuffer(long byteOffset, long byteSize) {
    if (contents() instanceof ByteBuffer whole) {
      checkView(byteOffset, byteSize, whole.capacity());
      return whole.duplicate().clear().slice((int) byteOffset, (int) byteSize);
    }
    if (resource == null) {
      return null;
    }
    checkView(byteOffset, byteSize, capacityBytes);
    if (!resource.acquire()) {
      throw new IllegalStateException("the memory behind this pointer has been freed");
    }
    try {
      return resource.view(nativePointer + byteOffset, (int) byteSize);
    } finally {
      resource.drop();
    }
  }

  private static void checkView(long offset, long size, long capacity) {
    if (offset < 0 || size < 0 || size > capacity - offset || size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "no ByteBuffer can show " + size + " bytes at offset " + offset + " of " + capacity);
    }
  }

  @Override
  @Nullable Buffer contents() {
    return buffer == null && array != null ? Elements.wrap(array) : buffer;
  }

  /** Whether this is what C calls NULL. */
  static boolean isNull(@Nullable Pointer pointer) {
    return pointer == null
        || (!pointer.isOnHeap() && pointer.buffer == null && pointer.nativePointer == 0);
  }

  /** Whether a driver can see this memory only as a copy. */
  boolean isOnHeap() {
    return array != null || pointers != null;
  }

  /** How many bytes lie between here and the end; none if this points outside. */
  long remainingBytes() {
    return byteOffset < 0 ? 0 : Math.max(0, capacityBytes - byteOffset);
  }

  /** For memory off the heap. */
  long address() {
    return (buffer != null ? Memory.address(buffer) : nativePointer) + byteOffset;
  }
}
