package cleat.bench.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * On a {@code MemorySegment}, which Java 17 cannot name. The JDK has its own accessors inlined by
 * force, so these are too.
 */
@CompilerControl(CompilerControl.Mode.INLINE)
@SuppressWarnings("NullAway.Init")
public class OnSegment extends Loops {

  private static final MethodHandle GET = accessor("getAtIndex", double.class);
  private static final MethodHandle SET = accessor("setAtIndex", void.class, double.class);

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

  /** A method of MemorySegment, with {@code JAVA_DOUBLE} as its layout. */
  private static MethodHandle accessor(String name, Class<?> result, Class<?>... value) {
    try {
      Class<?> segments = Class.forName("java.lang.foreign.MemorySegment");
      var layout = Class.forName("java.lang.foreign.ValueLayout").getField("JAVA_DOUBLE");
      MethodType type =
          MethodType.methodType(result, layout.getType(), long.class).appendParameterTypes(value);
      MethodHandle method = MethodHandles.lookup().findVirtual(segments, name, type);
      MethodHandle handle = MethodHandles.insertArguments(method, 1, layout.get(null));
      return handle.asType(handle.type().erase());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
