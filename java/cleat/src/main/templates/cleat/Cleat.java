package cleat;

import cleat.internal.LastChoice;
// #each
import cleat.mem.$Type$Array;
// #end
import cleat.mem.OffHeapArray;
import java.util.Arrays;

/**
 * Drop-in replacements for {@link Arrays#sort}, stable and segmented sorts, and scans, on the best
 * engine that the machine has. A call that is refused changes nothing.
 *
 * <p>The environment variable {@code CLEAT_DEVICE} chooses the engine, with the words of {@link
 * #open}. Unless it names a device, the methods for heap arrays work wherever Java does: if the
 * native library cannot load they use the JDK, and log that once. All are thread-safe, and none
 * holds up the garbage collector.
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
    $Type$Sort.sort(Target.DEFAULT, a);
  }

  // #end

  // #each
  /**
   * The indices of the keys in sorted order, which is {@link Arrays#sort($type$[])}'s. Equal keys
   * keep their order. The array stays as it is.
   */
  public static int[] argsort($type$[] keys) {
    return argsort(keys, false);
  }

  /**
   * As {@link #argsort($type$[])}, in either direction. NaNs stay last, and equal keys in order.
   */
  public static int[] argsort($type$[] keys, boolean descending) {
    return HeapSorts.argsort(Target.DEFAULT, keys, descending);
  }

  // #each int long float double
  /**
   * Sorts the keys, and moves each one's payload with it. Equal keys keep their order.
   *
   * @throws IllegalArgumentException if the lengths differ, or both are the same array
   */
  public static void sortByKey($outer$[] keys, $type$[] payloads) {
    sortByKey(keys, payloads, false);
  }

  /**
   * As {@link #sortByKey($outer$[], $type$[])}, in either direction. NaNs stay last, and equal keys
   * in order.
   */
  public static void sortByKey($outer$[] keys, $type$[] payloads, boolean descending) {
    HeapSorts.sortByKey(Target.DEFAULT, keys, payloads, descending);
  }

  // #end

  /**
   * Sorts each range from {@code offsets[i]} up to {@code offsets[i + 1]} by itself.
   *
   * @throws IllegalArgumentException if the offsets decrease, are none, or are the keys
   * @throws ArrayIndexOutOfBoundsException if one is negative or past the end
   */
  public static void sortSegments($type$[] keys, int[] offsets) {
    sortSegments(keys, offsets, false);
  }

  /** As {@link #sortSegments($type$[], int[])}, in either direction. NaNs stay last. */
  public static void sortSegments($type$[] keys, int[] offsets, boolean descending) {
    HeapSorts.sortSegments(Target.DEFAULT, keys, offsets, descending);
  }

  // #end

  /** As {@link #argsort(int[])}, for an off-heap array of numbers. The caller closes the result. */
  public static LongArray argsort(OffHeapArray keys) {
    return argsort(keys, false);
  }

  /**
   * As {@link #argsort(OffHeapArray)}, in either direction. NaNs stay last, and equal keys in
   * order.
   */
  public static LongArray argsort(OffHeapArray keys, boolean descending) {
    return OffHeapJobs.argsort(Target.DEFAULT, keys, descending);
  }

  /**
   * As {@link #sortByKey(int[], int[])}, for an off-heap array of numbers. The payloads may be any
   * off-heap array, of structs too, that does not overlap it.
   */
  public static void sortByKey(OffHeapArray keys, OffHeapArray payloads) {
    sortByKey(keys, payloads, false);
  }

  /**
   * As {@link #sortByKey(OffHeapArray, OffHeapArray)}, in either direction. NaNs stay last, and
   * equal keys in order.
   */
  public static void sortByKey(OffHeapArray keys, OffHeapArray payloads, boolean descending) {
    OffHeapJobs.sortByKey(Target.DEFAULT, keys, payloads, descending);
  }

  /**
   * As {@link #sortSegments(int[], int[])}, for an off-heap array of numbers. The offsets are an
   * {@link IntArray} or a {@link LongArray}.
   */
  public static void sortSegments(OffHeapArray keys, OffHeapArray offsets) {
    sortSegments(keys, offsets, false);
  }

  /** As {@link #sortSegments(OffHeapArray, OffHeapArray)}, in either direction. NaNs stay last. */
  public static void sortSegments(OffHeapArray keys, OffHeapArray offsets, boolean descending) {
    OffHeapJobs.sortSegments(Target.DEFAULT, keys, offsets, descending);
  }

  // #each
  /** Replaces each element with the operation over it and all before it. This runs on the host. */
  public static void inclusiveScan($type$[] a, Operation operation) {
    $Type$Scan.scan(a, operation, false);
  }

  /** Replaces each element with the operation over all before it. This runs on the host. */
  public static void exclusiveScan($type$[] a, Operation operation) {
    $Type$Scan.scan(a, operation, true);
  }

  /** The operation over all elements, in {@code $wide$} arithmetic. This runs on the host. */
  public static $wide$ reduce($type$[] a, Operation operation) {
    return $Type$Scan.reduce(a, operation);
  }

  /** As {@link #reduce($type$[], Operation)}, on the terms of {@link $Type$Array#sum}. */
  public static $wide$ reduce($Type$Array a, Operation operation) {
    return $Type$Scan.reduce(a, operation);
  }

  // #end

  /**
   * As {@link #inclusiveScan(int[], Operation)}, for an off-heap array of numbers. Floats are not
   * added from left to right, but in an order that depends on the length alone.
   */
  public static void inclusiveScan(OffHeapArray a, Operation operation) {
    OffHeapJobs.scan(a, operation, false);
  }

  /** As {@link #inclusiveScan(OffHeapArray, Operation)}, without each element itself. */
  public static void exclusiveScan(OffHeapArray a, Operation operation) {
    OffHeapJobs.scan(a, operation, true);
  }
}
