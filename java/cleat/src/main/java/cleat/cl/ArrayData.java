package cleat.cl;

import cleat.internal.opencl.Core;
import cleat.internal.opencl.Memory;

/** A range of a primitive array. */
final class ArrayData extends HostData {
  private final Object array;
  private final int first;
  private final int count;

  ArrayData(Object array, int first, int count) {
    super((long) count * Memory.elementBytes(array));
    this.array = array;
    this.first = first;
    this.count = count;
  }

  @Override
  boolean isHeap() {
    return true;
  }

  @Override
  void copy(long offset, long address, long size, boolean toAddress) {
    long start = (long) first * Memory.elementBytes(array) + offset;
    if (toAddress) {
      Memory.copyFromArray(array, start, address, size);
    } else {
      Memory.copyToArray(address, array, start, size);
    }
  }

  /** A blocking transfer through the engine's pinned memory. */
  void pipe(long engine, long queue, long buffer, long offset, boolean toDevice) {
    Core.transfer(engine, queue, buffer, offset, array, Memory.type(array), first, count, toDevice);
  }
}
