package cleat.cl;

import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A new context and queue, on which an operation of {@link SweepTest} meets one fault. */
final class Rig implements FaultSweep.Trial {
  static final int COUNT = 64;
  static final int BYTES = COUNT * Integer.BYTES;

  /** Enough for the pipeline, blocking or not. */
  static final int MANY = 1 << 20;

  private static final int[] VALUES = IntStream.rangeClosed(1, MANY).toArray();

  final CLDevice device = CLPlatform.getPlatforms()[0].getDevices(CLDevice.TYPE_ALL)[0];
  final CLContext cl = CLContext.create(device);
  final CLCommandQueue queue;

  private final Consumer<Rig> operation;
  private final List<CLObject> given = new ArrayList<>();
  private final List<int[]> refusedTargets = new ArrayList<>();
  private final int children;

  Rig(Consumer<Rig> operation, CLCommandQueue.Option... options) {
    this.operation = operation;
    queue = cl.createQueue(options);
    children = cl.children.count();
  }

  @Override
  public void run() {
    try {
      operation.accept(this);
    } finally {
      given.forEach(CLObject::close);
      given.clear();
      check(cl.children.count() == children, "the context has an object that nobody can close");
    }
  }

  @Override
  public void recover() {
    try {
      queue.finish();
    } catch (CLException toldOnce) {
      queue.finish();
    }
  }

  @Override
  public void close() {
    cl.close();
    for (int[] array : refusedTargets) {
      check(Arrays.equals(array, new int[array.length]), "a read that was refused has happened");
    }
  }

  static void check(boolean isRight, String otherwise) {
    if (!isRight) {
      throw new AssertionError(otherwise);
    }
  }

  static void expect(Object actual, Object expected) {
    check(Objects.deepEquals(actual, expected), "a wrong result");
  }

  /** 1, 2, 3, ... */
  static int[] values(int count) {
    return Arrays.copyOf(VALUES, count);
  }

  static void await(CLEvent event) {
    try (event) {
      event.waitFor();
    }
  }

  /** What {@code make} gives when no call fails. */
  static <T> T spared(Supplier<T> make) {
    List<T> made = new ArrayList<>();
    FakeGpu.spare(() -> made.add(make.get()));
    return made.get(0);
  }

  /** As {@link #spared}. The object is closed after the operation, when calls still fail. */
  <T extends CLObject> T given(Supplier<T> make) {
    T made = spared(make);
    given.add(made);
    return made;
  }

  CLBuffer filled(int count) {
    return given(() -> cl.upload(values(count)));
  }

  CLBuffer zeroed(int count) {
    return given(() -> cl.upload(new int[count]));
  }

  CLProgram program() {
    return given(() -> cl.build(OnDevice.SOURCE));
  }

  /** The kernel that adds its second argument to the integers of its first. */
  CLKernel add() {
    CLProgram program = program();
    return given(() -> program.kernel("add"));
  }

  void expectIn(CLBuffer buffer, int[] expected) {
    int[] actual = new int[expected.length];
    FakeGpu.spare(() -> queue.read(buffer, actual));
    expect(actual, expected);
  }

  /** A read that fails may leave some of the right values, and no others. */
  static void expectRead(int count, Consumer<int[]> read) {
    int[] array = new int[count];
    try {
      read.accept(array);
    } catch (CLException e) {
      check(
          IntStream.range(0, count).allMatch(i -> array[i] == 0 || array[i] == VALUES[i]),
          "stray values");
      throw e;
    }
    check(Arrays.equals(array, 0, count, VALUES, 0, count), "wrong values");
  }

  /** A read that is refused leaves its array alone for good. */
  void expectPendingRead(int count, Function<int[], CLEvent> enqueue) {
    expectRead(
        count,
        array -> {
          refusedTargets.add(array);
          CLEvent read = enqueue.apply(array);
          refusedTargets.remove(refusedTargets.size() - 1);
          await(read);
        });
  }

  /** The array stays as it is, whatever happens. */
  void expectWrite(CLBuffer buffer, Consumer<int[]> write) {
    int count = (int) (buffer.byteSize() / Integer.BYTES);
    int[] array = values(count);
    try {
      write.accept(array);
    } finally {
      check(Arrays.equals(array, 0, count, VALUES, 0, count), "a write has changed its array");
    }
    expectIn(buffer, array);
  }

  /**
   * Whether {@link #askAll} calls it: it takes nothing, and makes nothing that has to be closed.
   */
  static boolean isGetter(Method method) {
    return method.getParameterCount() == 0
        && method.getReturnType() != void.class
        && method.getDeclaringClass().getPackage().equals(Rig.class.getPackage())
        && !method
            .getName()
            .matches("create.*|copy|kernels|event|enqueueUnmap|binaries|iterator|toFuture");
  }

  /** Each getter must give what it gives when no call fails. */
  static void askAll(Object object) {
    List<Method> getters =
        Arrays.stream(object.getClass().getMethods())
            .filter(Rig::isGetter)
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    Supplier<Object[]> answers = () -> getters.stream().map(each -> invoke(each, object)).toArray();
    expect(answers.get(), spared(answers));
  }

  /** Throws what the method does. */
  static Object invoke(Method method, @Nullable Object object, Object... arguments) {
    try {
      return method.invoke(object, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new AssertionError(String.valueOf(e.getCause()), e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
