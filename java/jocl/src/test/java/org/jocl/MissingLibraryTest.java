package org.jocl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MissingLibraryTest {
  @Test
  void on_a_platform_without_native_code_each_call_says_so() throws Exception {
    String classes = Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS);
    ProcessBuilder java =
        Commands.java(
            "-Dos.arch=vax", "-Djava.library.path=", "-cp", classes, Caller.class.getName());
    assertThat(Commands.run(java))
        .filteredOn(line -> line.startsWith("refused: "))
        .hasSize(3)
        .allMatch(line -> line.contains("vax"));
  }

  static final class Caller {
    private Caller() {}

    public static void main(String[] args) {
      for (Runnable call :
          List.<Runnable>of(
              () -> CL.clGetPlatformIDs(0, null, new int[1]),
              CL::clUnloadCompiler,
              () -> CL.allocateAligned(8, 8))) {
        try {
          call.run();
        } catch (UnsatisfiedLinkError e) {
          System.out.println("refused: " + String.valueOf(e.getMessage()).replace('\n', ' '));
        }
      }
    }
  }
}
