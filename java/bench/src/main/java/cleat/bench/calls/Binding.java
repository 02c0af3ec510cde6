package cleat.bench.calls;

/**
 * The calls that are measured, on the first device of the first platform. Each binding makes them
 * in its cheapest way, with all that it can allocate beforehand, except that JOCL sets an int with
 * a new Pointer, as its programs do.
 */
interface Binding {
  /** One compare-and-swap step of a bitonic sort. It is also the do-nothing driver's one kernel. */
  String SOURCE =
      """
      kernel void bitonic_step(global int *keys, int distance, int run) {
        int i = get_global_id(0), j = i ^ distance;
        if (j > i && keys[i] > keys[j] == !(i & run)) {
          int first = keys[i];
          keys[i] = keys[j];
          keys[j] = first;
        }
      }
      """;

  String KERNEL = "bitonic_step";
  int ITEMS = 64;
  int BUFFER_BYTES = ITEMS * Integer.BYTES;

  static Binding named(String name) {
    Binding binding =
        switch (name) {
          case "cleat" -> new CleatBinding();
          case "jocl" -> new JoclBinding();
          case "lwjgl" -> new LwjglBinding();
          default -> throw new IllegalArgumentException(name);
        };
    binding.prepare();
    return binding;
  }

  /** Sets every argument, such that a launch changes nothing. */
  default void prepare() {
    setBuffer(0);
    setInt(1, 0);
    setInt(2, 0);
  }

  void setInt(int index, int value);

  /** Sets one of two buffers, by the lowest bit. */
  void setBuffer(int which);

  void enqueue();

  void finish();

  /** Of an event that is complete. */
  int eventStatus();

  int computeUnits();

  long maxAllocationBytes();
}
