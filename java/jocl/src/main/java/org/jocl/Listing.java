package org.jocl;

import static org.jocl.CL.*;

import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Takes the handles that a function lists or makes. The driver never sees more room than there is.
 */
@NullMarked
final class Listing {
  final int capacity;
  final long handlesOut;
  final long countOut;

  private final Call call;
  private final @Nullable NativePointerObject @Nullable [] handles;

  Listing(Call call, int entries, @Nullable NativePointerObject @Nullable [] handles) {
    this.call = call;
    this.handles = handles;
    capacity = handles == null ? entries : Math.max(0, Math.min(entries, handles.length));
    handlesOut = handles == null ? 0 : call.allocateWords(capacity);
    countOut = call.slot();
  }

  /** For platforms and root devices. Returns the driver's status. */
  int found(int status, Kind kind, int @Nullable [] countRet) {
    return fill(status, kind, false, countRet);
  }

  /** For new objects. Returns the driver's status. */
  int created(int status, Kind kind, int @Nullable [] countRet) {
    return fill(status, kind, true, countRet);
  }

  private int fill(int status, Kind kind, boolean created, int @Nullable [] countRet) {
    int count = call.scratch().getInt(countOut);
    Reports.put(countRet, count);
    for (int i = 0; status == CL_SUCCESS && handles != null && i < Math.min(count, capacity); i++) {
      NativePointerObject handle = handles[i] != null ? handles[i] : kind.newHandle();
      long address = call.getWord(handlesOut, i);
      handle.bind(created ? Resource.created(kind, address) : Resource.borrow(kind, address));
      handles[i] = handle;
    }
    return status;
  }
}
