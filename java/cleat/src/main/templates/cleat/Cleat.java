package cleat;

import cleat.internal.LastChoice;
// #each
import cleat.mem.$Type$Array;
// #end
import java.util.Arrays;

/**
 * Drop-in replacements for {@link Arrays#sort}, on the best engine that the machine has.
 *
 * <p>The environment variable {@code CLEAT_DEVICE} chooses the engine, with the words of {@link
 * #open}. Unless it names a device, these methods work wherever Java does: if the native library
 * cannot load they use the JDK, and log that once. All are thread-safe, and none holds up the
 * garbage collector.
 */
public final class Cleat {
  private Cleat() {}

  /**
   * Opens an engine.
   *
   * @param selector {@code "auto"}, which chooses for each job; {@code "host"} (or {@code "cpu"});
   *     {@code "gpu"}; {@code "opencl-cpu"}; an index from {@code cleat devices}; or part of a
   *     device's name in any letter case
   * @throws cleat.cl.CLException if no device fits, or the native library cannot load
   */
  public static Engine open(String selector) {
    return Engine.open(selector);
  }

  /**
   * Where this thread's latest job ran, on whichever engine, and why there. Both parts are empty
   * before its first job, and after one that failed. Fewer than two keys are no job.
   */
  public static Choice lastChoice() {
    return LastChoice.get();
  }

  // #each
  /** As {@link Arrays#sort($type$[])}. */
  public static void sort($type$[] a) {
    $Type$Sort.sort(Target.DEFAULT, a);
  }

  /** As {@link Arrays#sort($type$[], int, int)}, with the same exceptions. */
  public static void sort($type$[] a, int fromIndex, int toIndex) {
    $Type$Sort.sort(Target.DEFAULT, a, fromIndex, toIndex);
  }

  /** Sorts an off-heap array or slice without a copy, as {@link Arrays#sort($type$[])} would. */
  public static void sort($Type$Array a) {
    Target.DEFAULT.sort(a, $CODE$);
  }

  // #end
}
