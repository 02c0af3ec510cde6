import cleat.Cleat;
import cleat.Engine;
import java.util.Arrays;
import java.util.Random;

/** Sorts a million numbers. Run it with {@code java -cp cleat.jar Sort.java}. */
public class Sort {
  public static void main(String[] args) {
    int[] values = new Random(1).ints(1_000_000).toArray();
    int[] copy = values.clone();
    int[] expected = values.clone();
    Arrays.sort(expected);

    // The drop-in, on whatever the machine has.
    Cleat.sort(values);
    System.out.println(Cleat.lastChoice());

    // An engine of one's own. Cleat.open("gpu") would insist on a GPU.
    try (Engine host = Cleat.open("host")) {
      host.setLimit(Engine.Limit.THREADS, 1);
      host.sort(copy);
    }

    if (!Arrays.equals(values, expected) || !Arrays.equals(copy, expected)) {
      throw new AssertionError("the results differ from Arrays.sort's");
    }
  }
}
