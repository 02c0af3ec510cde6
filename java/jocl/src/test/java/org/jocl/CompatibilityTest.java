package org.jocl;

import static org.assertj.core.api.Assertions.*;

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import programs.*;

/** Compares this layer with JOCL's own jar. */
class CompatibilityTest extends OnDevice {
  @Test
  void every_signature_and_constant_is_there() throws Exception {
    try (URLClassLoader jocl =
            new URLClassLoader(new URL[] {Commands.jocl().toUri().toURL()}, null);
        java.util.zip.ZipFile jar = new java.util.zip.ZipFile(Commands.jocl().toFile())) {
      List<String> names =
          jar.stream()
              .map(entry -> entry.getName().replace('/', '.'))
              .filter(name -> name.matches("org.jocl.(?!LibInit|LibTrack)[^0-9]*class"))
              .map(name -> name.replace(".class", ""))
              .toList();
      assertThat(names).hasSizeGreaterThan(30);
      for (String name : names) {
        assertThat(surface(Class.forName(name)))
            .as(name)
            .containsExactlyElementsOf(fromJocl(() -> surface(jocl.loadClass(name))));
      }
    }
  }

  /** Unlike Cleat, JOCL starts only where the system has an ICD loader. */
  private static <T> T fromJocl(Callable<T> use) throws Exception {
    try {
      return use.call();
    } catch (UnsatisfiedLinkError | AssertionError e) {
      Commands.need(
          !String.valueOf(e.getMessage()).contains("Could not initialize native OpenCL"),
          "JOCL finds no libOpenCL");
      throw e;
    }
  }

  private static Set<String> surface(Class<?> type) throws ReflectiveOperationException {
    Set<String> lines =
        new TreeSet<>(Set.of(type.toGenericString() + " extends " + type.getGenericSuperclass()));
    for (Member[] members :
        List.<Member[]>of(
            type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())) {
      for (Member member : members) {
        if ((member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0) {
          String line = member.toString();
          if (member instanceof Field field
              && field.getType().isPrimitive()
              && Modifier.isStatic(field.getModifiers())) {
            line += " = " + field.get(null);
          }
          lines.add(line + (member instanceof Executable code && code.isVarArgs() ? "..." : ""));
        }
      }
    }
    return lines;
  }

  @Test
  void classes_compiled_against_jocl_see_the_same_on_the_class_path_and_the_module_path(
      @TempDir Path classes) throws Exception {
    Commands.need(ModuleLayer.boot().findModule("jdk.compiler").isPresent(), "there is no javac");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-nowarn",
                "-proc:none",
                "-cp",
                Commands.jocl().toString(),
                "-d",
                classes.toString()));
    try (Stream<Path> files = Files.list(Commands.source("java/programs"))) {
      files.forEach(file -> arguments.add(file.toString()));
    }
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();

    String main = Transcript.class.getName();
    String layer = Commands.path(Commands.CLEAT, Commands.LAYER);
    List<String> expected =
        fromJocl(() -> transcript("-cp", Commands.path(Commands.jocl(), classes), main));
    assertThat(expected).last().asString().contains("the end");
    assertThat(transcript("-cp", layer + File.pathSeparator + classes, main)).isEqualTo(expected);
    assertThat(transcript("-p", layer, "--add-modules", "jocl", "-cp", classes.toString(), main))
        .isEqualTo(expected);
  }

  @Test
  void the_programs_get_what_they_expect_even_without_jocl_to_compare_with() throws Exception {
    String classes = Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS);
    assertThat(transcript("-cp", classes, Transcript.class.getName()))
        .last()
        .asString()
        .contains("the end");
  }

  private static List<String> transcript(String... arguments) throws Exception {
    return Commands.run(Commands.java(arguments)).stream()
        .filter(line -> line.startsWith(Transcript.MARK))
        .toList();
  }

  @Test
  void every_function_is_called_by_some_test() throws IOException {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(Commands.source("java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.append(Files.readString(file));
      }
    }
    assertThat(
            Stream.of(CL.class.getMethods())
                .map(Method::getName)
                .filter(name -> name.startsWith("cl")))
        .hasSize(112)
        .allMatch(name -> sources.indexOf(name + "(") >= 0);
  }
}
