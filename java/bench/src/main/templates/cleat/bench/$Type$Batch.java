package cleat.bench;

import cleat.Cleat;
import java.util.Arrays;
import java.util.SplittableRandom;

final class $Type$Batch implements Batch {
  private final $type$[][] input;
  private final $type$[][] work;
  private final $type$[][] expected;

  $Type$Batch(Shape shape, int length, int arrays) {
    SplittableRandom random = new SplittableRandom(length);
    input = new $type$[arrays][length];
    work = new $type$[arrays][length];
    expected = new $type$[arrays][];
    for (int i = 0; i < arrays; i++) {
      long[] keys = shape.keys(length, $Box$.SIZE, random);
      for (int k = 0; k < length; k++) {
        // #if long
        input[i][k] = keys[k];
        // #else
        input[i][k] = ($type$) keys[k];
        // #end
      }
      expected[i] = input[i].clone();
      Arrays.sort(expected[i]);
    }
  }

  @Override
  public int arrays() {
    return work.length;
  }

  @Override
  public void refill() {
    for (int i = 0; i < work.length; i++) {
      System.arraycopy(input[i], 0, work[i], 0, work[i].length);
    }
  }

  @Override
  public void sortWithCleat() {
    for ($type$[] keys : work) {
      Cleat.sort(keys);
    }
  }

  @Override
  public void sortWithJdk() {
    for ($type$[] keys : work) {
      Arrays.sort(keys);
    }
  }

  @Override
  public boolean isSorted() {
    return Arrays.deepEquals(work, expected);
  }
}
