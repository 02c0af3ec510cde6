package cleat.mem;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Random;
import java.util.function.LongFunction;

/** The kinds of primitive array, so that one test covers each one's methods. */
@SuppressWarnings("ImmutableEnumChecker")
enum Kind {
  BYTE(ByteArray.class, byte.class, n -> (byte) n),
  SHORT(ShortArray.class, short.class, n -> (short) n),
  CHAR(CharArray.class, char.class, n -> (char) n),
  INT(IntArray.class, int.class, n -> (int) n),
  LONG(LongArray.class, long.class, n -> n),
  FLOAT(FloatArray.class, float.class, n -> (float) n),
  DOUBLE(DoubleArray.class, double.class, n -> (double) n);

  final Class<?> arrayClass;
  private final Class<?> element;
  private final LongFunction<Object> cast;

  Kind(Class<?> arrayClass, Class<?> element, LongFunction<Object> cast) {
    this.arrayClass = arrayClass;
    this.element = element;
    this.cast = cast;
  }

  Object cast(long number) {
    return cast.apply(number);
  }

  Object heapArray(int length) {
    return Array.newInstance(element, length);
  }

  /** Whole numbers, so small that the product of two is exact in a float. */
  Object random(int length, long seed) {
    Random random = new Random(seed);
    Object values = heapArray(length);
    for (int i = 0; i < length; i++) {
      Array.set(values, i, cast((random.nextInt(2000) + 1L) * (random.nextBoolean() ? 1 : -1)));
    }
    return values;
  }

  static long at(Object heapArray, int index) {
    return (long) Array.getDouble(heapArray, index);
  }

  OffHeapArray allocate(long length) {
    return (OffHeapArray) call(arrayClass, "allocate", length);
  }

  OffHeapArray copyOf(Object heapArray) {
    return (OffHeapArray) call(arrayClass, "copyOf", heapArray);
  }

  /** Calls a method of an object, or a static one of a class, with the arguments' exact types. */
  static Object call(Object receiver, String name, Object... arguments) {
    Class<?> owner = receiver instanceof Class<?> named ? named : receiver.getClass().getNestHost();
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        try {
          var handle = MethodHandles.lookup().unreflect(method);
          return (receiver instanceof Class ? handle : handle.bindTo(receiver))
              .invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
          throw e;
        } catch (Throwable e) {
          throw new AssertionError(e);
        }
      }
    }
    throw new AssertionError(owner + " has no such " + name);
  }

  private static boolean takes(Method method, Object[] arguments) {
    MethodType boxed = MethodType.methodType(void.class, method.getParameterTypes()).wrap();
    boolean fits = boxed.parameterCount() == arguments.length;
    for (int i = 0; fits && i < arguments.length; i++) {
      fits = boxed.parameterType(i).isInstance(arguments[i]);
    }
    return fits;
  }
}
