package cleat.bench;

/**
 * Arrays of one type, length and shape: enough of them to time, and to defeat branch prediction.
 */
interface Batch {
  interface Maker {
    Batch make(Shape shape, int length, int arrays);
  }

  int arrays();

  /** Puts the unsorted keys back. */
  void refill();

  void sortWithCleat();

  void sortWithJdk();

  boolean isSorted();
}
