package cleat.bench.calls;

import static cleat.bench.calls.Natives.check;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One clSetKernelArg through JNI, JNA and FFM. */
@State(Scope.Thread)
public class WaysIntoC {
  /** What JNA makes a proxy for. */
  public interface Functions extends Library {
    int setInt(long kernel, int value);
  }

  private static final class Jna {
    static final Functions PROXY = Native.load(Natives.LIBRARY, Functions.class);

    static {
      Native.register(Jna.class, Natives.LIBRARY);
    }

    static native int setInt(long kernel, int value);
  }

  /** Made by reflection, since this module is compiled for JDK 17. The call itself is direct. */
  private static final class Ffm {
    static final MethodHandle SET_INT;

    static {
      try {
        Class<?> linker = type("Linker");
        Class<?> layout = type("MemoryLayout");
        Class<?> segment = type("MemorySegment");
        Class<?> descriptor = type("FunctionDescriptor");
        Object anInt = type("ValueLayout").getField("JAVA_INT").get(null);
        Object parameters = Array.newInstance(layout, 2);
        Array.set(parameters, 0, type("ValueLayout").getField("JAVA_LONG").get(null));
        Array.set(parameters, 1, anInt);
        Object options = Array.newInstance(type("Linker$Option"), 0);
        SET_INT =
            (MethodHandle)
                linker
                    .getMethod("downcallHandle", segment, descriptor, options.getClass())
                    .invoke(
                        linker.getMethod("nativeLinker").invoke(null),
                        segment
                            .getMethod("ofAddress", long.class)
                            .invoke(null, Natives.addressOfSetInt()),
                        descriptor
                            .getMethod("of", layout, parameters.getClass())
                            .invoke(null, anInt, parameters),
                        options);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("FFM needs JDK 22", e);
      }
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
      return Class.forName("java.lang.foreign." + name);
    }
  }

  private final long kernel = new LwjglBinding().kernel;
  private int value;

  @Benchmark
  public void jni() {
    check(Natives.setInt(kernel, value++));
  }

  @Benchmark
  public void ffm() throws Throwable {
    check((int) Ffm.SET_INT.invokeExact(kernel, value++));
  }

  @Benchmark
  public void jnaDirect() {
    check(Jna.setInt(kernel, value++));
  }

  @Benchmark
  public void jnaProxy() {
    check(Jna.PROXY.setInt(kernel, value++));
  }
}
