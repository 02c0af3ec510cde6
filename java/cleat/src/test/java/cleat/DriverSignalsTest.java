package cleat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DriverSignalsTest {
  /** Divides by zero after a CPU driver has started, compiled and run a kernel. */
  static final class Divides {
    public static void main(String[] args) {
      try (Engine engine = Cleat.open("opencl-cpu")) {
        engine.sort(new SplittableRandom(1).ints(100_000).toArray());
        System.out.println("7 / 0 is " + 7 / args.length);
      } catch (ArithmeticException e) {
        System.out.println("thrown");
      }
    }
  }

  @Test
  void divisionByZeroStillThrowsAfterASortOnACpuDriver() throws IOException, InterruptedException {
    Engines.openOrSkip("opencl-cpu").close();
    String output = new ChildJvm().option("-XX:+AllowUserSignalHandlers").run(Divides.class);
    assertThat(output.lines()).contains("thrown").noneMatch(line -> line.contains("handler"));
  }
}
