package cleat;

// #each
import cleat.mem.$Type$Array;
// #end
import java.util.Arrays;

/** What the sorts need of an array whose element type they do not know. */
final class AnyArray {
  private AnyArray() {}

  /** The cleat_type of a heap or off-heap array's elements. */
  static int typeOf(Object array) {
    // #each
    if (array instanceof $type$[] || array instanceof $Type$Array) {
      return $CODE$;
    }
    // #end
    throw holdsNoNumbers(array);
  }

  /** Numbers that ascend as the keys are to be sorted, and are equal for all NaNs. */
  static long[] ranks(Object array, boolean descending) {
    long flip = descending ? -1 : 0;
    // #each
    if (array instanceof $type$[] keys) {
      long[] ranks = new long[keys.length];
      for (int i = 0; i < keys.length; i++) {
        // #if float double
        long bits = Double.doubleToRawLongBits(keys[i]);
        ranks[i] = $Box$.isNaN(keys[i]) ? Long.MAX_VALUE : bits ^ ((bits >> 63) >>> 1) ^ flip;
        // #else
        ranks[i] = keys[i] ^ flip;
        // #end
      }
      return ranks;
    }
    // #end
    throw holdsNoNumbers(array);
  }

  /** A new array of the elements at these indices. */
  static Object gather(Object array, int[] indices) {
    // #each
    if (array instanceof $type$[] elements) {
      $type$[] gathered = new $type$[indices.length];
      for (int i = 0; i < indices.length; i++) {
        gathered[i] = elements[indices[i]];
      }
      return gathered;
    }
    // #end
    throw holdsNoNumbers(array);
  }

  /** Sorts a range with the JDK. NaNs stay last. */
  static void sort(Object array, int from, int to, boolean descending) {
    // #each
    if (array instanceof $type$[] keys) {
      Arrays.sort(keys, from, to);
      if (descending) {
        reverseNumbers(keys, from, to);
      }
    }
    // #end
  }

  // #each
  private static void reverseNumbers($type$[] keys, int from, int to) {
    int last = to - 1;
    // #if float double
    while (last > from && $Box$.isNaN(keys[last])) {
      last--;
    }
    // #end
    for (int first = from; first < last; first++, last--) {
      $type$ key = keys[first];
      keys[first] = keys[last];
      keys[last] = key;
    }
  }

  // #end

  private static IllegalArgumentException holdsNoNumbers(Object array) {
    return new IllegalArgumentException(array + " is no array of numbers");
  }
}
