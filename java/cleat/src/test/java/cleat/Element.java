package cleat;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The primitive types, so that one test covers each one's overloads. */
@SuppressWarnings("ImmutableEnumChecker")
enum Element {
  BYTE(byte.class, bits -> (byte) (bits >> 56)),
  SHORT(short.class, bits -> (short) (bits >> 48)),
  CHAR(char.class, bits -> (char) (bits >> 48)),
  INT(int.class, bits -> (int) (bits >> 32)),
  LONG(long.class, bits -> bits),
  FLOAT(float.class, bits -> Float.intBitsToFloat((int) (bits >> 32))),
  DOUBLE(double.class, Double::longBitsToDouble);

  private final Class<?> type;
  private final LongFunction<Object> fromHighBits;

  Element(Class<?> type, LongFunction<Object> fromHighBits) {
    this.type = type;
    this.fromHighBits = fromHighBits;
  }

  Object arrayOf(long... highBits) {
    Object array = Array.newInstance(type, highBits.length);
    for (int i = 0; i < highBits.length; i++) {
      Array.set(array, i, fromHighBits.apply(highBits[i]));
    }
    return array;
  }

  Object copyOf(Object array) {
    Object copy = Array.newInstance(type, Array.getLength(array));
    System.arraycopy(array, 0, copy, 0, Array.getLength(array));
    return copy;
  }

  /** The elements' bits in some fixed order, which tell one NaN from another. */
  static long[] census(Object array) {
    return IntStream.range(0, Array.getLength(array))
        .mapToLong(
            i ->
                array instanceof float[] floats
                    ? Float.floatToRawIntBits(floats[i])
                    : Double.doubleToRawLongBits(Array.getDouble(array, i)))
        .sorted()
        .toArray();
  }

  /** Calls {@code sort(array)} or {@code sort(array, from, to)} on an object, or on a class. */
  void sort(Object receiver, @Nullable Object array, int... range) {
    Class<?> owner = receiver instanceof Class<?> named ? named : receiver.getClass();
    try {
      if (range.length == 0) {
        owner.getMethod("sort", type.arrayType()).invoke(receiver, new Object[] {array});
      } else {
        owner
            .getMethod("sort", type.arrayType(), int.class, int.class)
            .invoke(receiver, array, range[0], range[1]);
      }
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new AssertionError(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  void reverse(Object array, int from, int to) {
    Object before = copyOf(array);
    for (int i = from; i < to; i++) {
      System.arraycopy(before, i, array, to - 1 - (i - from), 1);
    }
  }

  /** Whether the sorter gives what {@link Arrays#sort} gives, in the range and around it. */
  boolean sortsLikeTheJdk(Object sorter, Object input, int... range) {
    Object expected = copyOf(input);
    Object actual = copyOf(input);
    sort(Arrays.class, expected, range);
    sort(sorter, actual, range);
    return Objects.deepEquals(actual, expected)
        && ((this != FLOAT && this != DOUBLE) || Arrays.equals(census(actual), census(input)));
  }
}
