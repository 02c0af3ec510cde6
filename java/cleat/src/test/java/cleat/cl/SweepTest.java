package cleat.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cleat.ChildJvm;
import cleat.Engine;
import cleat.testing.FakeGpu;
import cleat.testing.FaultSweep;
import cleat.text.Packer;
import cleat.text.WordMatcher;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Fails each driver call of each operation in turn. An operation is a static method of one of
 * {@link #TABLES} that takes a {@link Rig}, and checks its own result.
 */
final class SweepTest {
  private static final List<Class<?>> TABLES =
      List.of(ObjectOperations.class, CommandOperations.class, JobOperations.class);

  /** These compile, or move megabytes. */
  private static final String SLOW = "binaries|linking|job.*|large.*";

  /** Those that take another way on NVIDIA's driver. */
  private static final String GUARDED =
      "contexts|subBuffers|launchesWithEvents|closingBefore.*|pendingReads";

  private static ChildJvm quick(ChildJvm jvm) {
    assumeTrue(OnDevice.deviceOrSkip().platform().isPocl(), "PoCL");
    return jvm.option("-XX:TieredStopAtLevel=1")
        .option("-XX:+UseSerialGC")
        .environment("CLEAT_CACHE_DIR", "/dev/null/none")
        .environment("MALLOC_PERTURB_", "165");
  }

  private static void sweep(ChildJvm jvm, String... arguments) throws Exception {
    assertThat(quick(jvm).run(Child.class, arguments)).containsPattern("survived \\d{2,} faults");
  }

  @Test
  void anyCallOfTheDriverMayFail() throws Exception {
    sweep(PosingDriverTest.posingAs("3.0"), "(?!" + SLOW + ").*");
  }

  @Test
  void anyCallOfNvidiasDriverMayFail() throws Exception {
    sweep(PosingDriverTest.posingAsNvidia(), GUARDED);
  }

  @Test
  @EnabledIfSystemProperty(named = "cleat.longSweeps", matches = "true")
  void anyCallOfASlowOperationMayFail() throws Exception {
    sweep(PosingDriverTest.posingAs("3.0"), SLOW);
  }

  @Test
  @EnabledIfSystemProperty(named = "cleat.longSweeps", matches = "true")
  void anyCallMayFailOutOfOrderAndOnNvidiasDriver() throws Exception {
    sweep(
        PosingDriverTest.posingAs("3.0"),
        "(?!" + SLOW + "|commandsWithoutEvents|launches$).*",
        "OUT_OF_ORDER");
    // The C library sees PoCL behind the pose, and so does not keep to its rules. Only PoCL has
    // sub-devices.
    sweep(PosingDriverTest.posingAsNvidia(), "(?!" + SLOW + "|engines|subDevices).*");
  }

  /** Arguments: a pattern of operations' names, and any options of the queue. */
  static final class Child {
    public static void main(String[] args) {
      CLCommandQueue.Option[] options =
          Stream.of(args)
              .skip(1)
              .map(CLCommandQueue.Option::valueOf)
              .toArray(CLCommandQueue.Option[]::new);
      FaultSweep sweep = new FaultSweep(Child::isClear);
      try (CLContext keepsTheDriverLoaded = CLContext.create()) {
        for (Method operation : operations(args[0])) {
          if (!needsItsOwnContexts(operation)) {
            FakeGpu.keepPrograms();
          }
          String name = operation.getName();
          if (name.equals("commandsWithoutEvents")) {
            sweep.sweepWithoutEvents(name, () -> new Rig(rig -> run(operation, rig), options));
          } else {
            sweep.sweep(name, () -> new Rig(rig -> run(operation, rig), options));
          }
        }
      }
      sweep.finish();
    }

    private static boolean needsItsOwnContexts(Method operation) {
      return operation.getName().matches("contexts|subDevices");
    }

    private static List<Method> operations(String pattern) {
      return TABLES.stream()
          .flatMap(table -> Stream.of(table.getDeclaredMethods()))
          .filter(
              method ->
                  method.getModifiers() == Modifier.STATIC && method.getName().matches(pattern))
          .sorted(
              Comparator.comparing(Child::needsItsOwnContexts)
                  .reversed()
                  .thenComparing(Method::getName))
          .toList();
    }

    private static void run(Method operation, Rig rig) {
      Rig.invoke(operation, null, rig);
    }

    /** It names the driver's code, unless it is of a command that only stood behind the failure. */
    private static boolean isClear(Throwable thrown) {
      Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
      return cause instanceof CLException e
          && e.status() < 0
          && String.valueOf(e.getMessage())
              .matches("(?s).*(CL_[A-Z_]+|status -\\d|was cancelled).*");
    }
  }

  /** By name, as overloads and the accessors of each type lead to the same code. */
  @Test
  void everyPublicMethodIsInAnOperation() throws ClassNotFoundException {
    Optional<ToolProvider> javap = ToolProvider.findFirst("javap");
    assumeTrue(javap.isPresent(), "javap");
    StringWriter code = new StringWriter();
    for (Class<?> table : TABLES) {
      String file = table.getResource(table.getSimpleName() + ".class").toString();
      javap.get().run(new PrintWriter(code), new PrintWriter(code), "-c", "-p", file);
    }
    Set<String> missing = new TreeSet<>();
    publicMethods(CLObject.class, CLMapping.class, CLEventList.class)
        .filter(method -> !Rig.isGetter(method))
        .forEach(method -> missing.add(nameOf(method)));
    publicMethods(Engine.class, WordMatcher.class, Packer.class)
        .filter(method -> List.of(method.getParameterTypes()).contains(CLBuffer.class))
        .forEach(method -> missing.add(nameOf(method)));
    for (var call :
        Pattern.compile("Method (cleat/[\\w/]+)\\.(\\w+):")
            .matcher(code.toString())
            .results()
            .toList()) {
      Stream.of(Class.forName(call.group(1).replace('/', '.')).getMethods())
          .filter(method -> method.getName().equals(call.group(2)))
          .forEach(method -> missing.remove(nameOf(method)));
    }
    missing.removeIf(name -> name.matches("CLMapping\\.(get|put).*|.*\\.equals"));
    assertThat(missing).as("what PoCL cannot do").containsExactly("CLDevice.splitByAffinity");
  }

  private static String nameOf(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  /** Of these classes, and all that they permit. */
  private static Stream<Method> publicMethods(Class<?>... types) {
    return Stream.of(types)
        .flatMap(
            type ->
                Stream.concat(
                    Stream.of(type.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers())),
                    type.isSealed() ? publicMethods(type.getPermittedSubclasses()) : Stream.of()));
  }
}
