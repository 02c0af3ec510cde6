package cleat.bench.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** On a {@code MemorySegment}, which Java 17 cannot name. The JIT inlines the constant handles. */
@SuppressWarnings("NullAway.Init")
public class OnSegment extends Loops {

  private static final MethodHandle GET = accessor(VarHandle.AccessMode.GET);
  private static final MethodHandle SET = accessor(VarHandle.AccessMode.SET);

  private Object in;
  private Object out;

  @Override
  void allocate() throws Throwable {
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Object arena = arenas.getMethod("global").invoke(null);
    var allocate = arenas.getMethod("allocate", long.class, long.class);
    in = allocate.invoke(arena, (long) length * Double.BYTES, 64L);
    out = allocate.invoke(arena, (long) length * Double.BYTES, 64L);
  }

  @Override
  double in(int index) throws Throwable {
    return (double) GET.invokeExact(in, (long) index);
  }

  @Override
  void setIn(int index, double value) throws Throwable {
    SET.invokeExact(in, (long) index, value);
  }

  @Override
  double out(int index) throws Throwable {
    return (double) GET.invokeExact(out, (long) index);
  }

  @Override
  void setOut(int index, double value) throws Throwable {
    SET.invokeExact(out, (long) index, value);
  }

  /** {@code JAVA_DOUBLE.arrayElementVarHandle()}, from offset 0. */
  private static MethodHandle accessor(VarHandle.AccessMode mode) {
    try {
      Class<?> layouts = Class.forName("java.lang.foreign.ValueLayout");
      Object layout = layouts.getField("JAVA_DOUBLE").get(null);
      VarHandle element = (VarHandle) layouts.getMethod("arrayElementVarHandle").invoke(layout);
      MethodHandle handle = MethodHandles.insertArguments(element.toMethodHandle(mode), 1, 0L);
      return handle.asType(handle.type().erase());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
