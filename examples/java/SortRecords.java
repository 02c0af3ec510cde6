import cleat.Cleat;
import cleat.Operation;
import java.util.Arrays;

/**
 * Groups sales by shop, and finds each shop's largest. Run it with {@code java -cp cleat.jar
 * SortRecords.java}.
 */
public class SortRecords {
  public static void main(String[] args) {
    String[] shopNames = {"north", "east", "south"};
    int[] shops = {2, 0, 1, 0, 2, 2, 1};
    double[] amounts = {9.5, 20, 4.25, 31, 42, 7, 18};

    // Each amount moves with its shop.
    Cleat.sortByKey(shops, amounts);

    // A scan turns the shops' counts into the offsets at which their sales start.
    int[] offsets = new int[shopNames.length + 1];
    for (int shop : shops) {
      offsets[shop]++;
    }
    Cleat.exclusiveScan(offsets, Operation.SUM);

    // One call sorts every shop's sales, here from the largest down.
    Cleat.sortSegments(amounts, offsets, true);
    double[] largest = new double[shopNames.length];
    Arrays.setAll(largest, shop -> amounts[offsets[shop]]);

    // An order serves data of any kind.
    int[] ranking = Cleat.argsort(largest, true);
    for (int shop : ranking) {
      System.out.println(shopNames[shop] + ": " + largest[shop]);
    }

    if (!Arrays.equals(largest, new double[] {31, 18, 42})
        || !Arrays.equals(ranking, new int[] {2, 0, 1})) {
      throw new AssertionError("the results are wrong");
    }
  }
}
