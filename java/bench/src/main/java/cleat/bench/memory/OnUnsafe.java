package cleat.bench.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** On {@code sun.misc.Unsafe}, which checks nothing. The JIT inlines the constant handles. */
public class OnUnsafe extends Loops {

  private static final MethodHandle ALLOCATE = find("allocateMemory", long.class, long.class);
  private static final MethodHandle GET = find("getDouble", double.class, long.class);
  private static final MethodHandle PUT = find("putDouble", void.class, long.class, double.class);

  private long in;
  private long out;

  @Override
  void allocate() throws Throwable {
    in = block();
    out = block();
  }

  /** Aligned to a cache line, as a DoubleArray is. */
  private long block() throws Throwable {
    return ((long) ALLOCATE.invokeExact((long) length * Double.BYTES + 64) + 63) & -64;
  }

  @Override
  double in(int index) throws Throwable {
    return (double) GET.invokeExact(in + (long) index * Double.BYTES);
  }

  @Override
  void setIn(int index, double value) throws Throwable {
    PUT.invokeExact(in + (long) index * Double.BYTES, value);
  }

  @Override
  double out(int index) throws Throwable {
    return (double) GET.invokeExact(out + (long) index * Double.BYTES);
  }

  @Override
  void setOut(int index, double value) throws Throwable {
    PUT.invokeExact(out + (long) index * Double.BYTES, value);
  }

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field field = unsafe.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return MethodHandles.lookup()
          .bind(field.get(null), name, MethodType.methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
