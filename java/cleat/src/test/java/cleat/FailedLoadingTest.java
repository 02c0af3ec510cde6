package cleat;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls all that a program can reach on a platform for which the jar has no native library. */
class FailedLoadingTest {
  private static final String MISSING = "native library did not load";

  record Sample(int id) {}

  private static final class WithoutNatives extends URLClassLoader {
    WithoutNatives() throws IOException {
      super(new URL[] {ChildJvm.CLASSES.toUri().toURL()}, getPlatformClassLoader());
    }

    @Override
    public @Nullable URL findResource(String name) {
      return name.startsWith("cleat/native/") ? null : super.findResource(name);
    }
  }

  /** A value of each type that a program can come by. What a call returns joins them. */
  private final Map<Class<?>, Object> values = new HashMap<>();

  private final Set<String> returned = new TreeSet<>();
  private final Set<String> refused = new TreeSet<>();

  @Test
  void everyCallWorksOrSaysWhatIsMissingEachTime(@TempDir Path folder) throws Exception {
    values.put(String.class, "id");
    values.put(Class.class, Sample.class);
    values.put(Record.class, new Sample(1));
    values.put(List.class, List.of());
    values.put(Path.class, Files.write(folder.resolve("file"), new byte[64]));
    values.put(ByteBuffer.class, ByteBuffer.allocateDirect(1024));
    values.put(InputStream.class, InputStream.nullInputStream());
    values.put(OutputStream.class, OutputStream.nullOutputStream());
    try (WithoutNatives loader = new WithoutNatives()) {
      List<Executable> calls = publicCalls(loader);
      for (int round = 0; round < 3; round++) {
        for (Executable call : calls) {
          attempt(call);
        }
      }
    }
    assertThat(returned).contains("Cleat.sort", "Cleat.argsort", "Cleat.reduce", "StructLayout.of");
    assertThat(refused)
        .noneMatch(returned::contains)
        .contains("Cleat.open", "CLContext.create", "IntArray.wrap", "Packer.train")
        .contains(
            "StringTable.lines", "PackedFile.wrap", "WordMatcher.load", "PackOutputStream.new");
  }

  private static List<Executable> publicCalls(ClassLoader loader) throws Exception {
    List<Executable> calls = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ChildJvm.CLASSES)) {
      for (Path file : files.map(ChildJvm.CLASSES::relativize).sorted().toList()) {
        String name = file.toString().replace(file.getFileSystem().getSeparator(), ".");
        if (name.matches("cleat(\\.(cl|mem|text))?\\.[\\w$]+\\.class")) {
          Class<?> type = loader.loadClass(name.replace(".class", ""));
          if (Modifier.isPublic(type.getModifiers() & type.getNestHost().getModifiers())) {
            calls.addAll(List.of(type.getConstructors()));
            calls.addAll(List.of(type.getDeclaredMethods()));
          }
        }
      }
    }
    // What is closed could take no more calls.
    calls.removeIf(
        call -> !Modifier.isPublic(call.getModifiers()) || call.getName().equals("close"));
    return calls;
  }

  private void attempt(Executable call) throws ReflectiveOperationException {
    Object[] arguments = Arrays.stream(call.getParameterTypes()).map(this::valueOf).toArray();
    Object receiver = valueOf(call.getDeclaringClass());
    boolean needsReceiver = call instanceof Method && !Modifier.isStatic(call.getModifiers());
    if (Arrays.asList(arguments).contains(null) || (needsReceiver && receiver == null)) {
      return;
    }
    String name =
        call.getDeclaringClass().getSimpleName()
            + "."
            + (call instanceof Method ? call.getName() : "new");
    try {
      Object result =
          call instanceof Method method
              ? method.invoke(receiver, arguments)
              : ((Constructor<?>) call).newInstance(arguments);
      if (result != null) {
        values.putIfAbsent(result.getClass(), result);
      }
      returned.add(name);
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (String.valueOf(cause.getMessage()).contains(MISSING)) {
        assertThat(cause.getClass().getName()).as("%s", call).isEqualTo("cleat.cl.CLException");
        refused.add(name);
      } else {
        // The arguments are made up, so some are wrong.
        assertThat(cause)
            .as("%s", call)
            .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class);
      }
    }
  }

  private @Nullable Object valueOf(Class<?> type) {
    if (type.isEnum()) {
      return type.getEnumConstants()[0];
    }
    if (type.isArray()) {
      // Long enough for an argsort to want the library.
      return Array.newInstance(type.componentType(), type.componentType().isPrimitive() ? 2000 : 0);
    }
    if (type == int.class || type == long.class) {
      return 1;
    }
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : values.get(type);
  }
}
