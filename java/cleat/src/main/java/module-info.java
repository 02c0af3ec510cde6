/** Fast primitives on a GPU, or on the CPU's vector units. Start at {@link cleat.Cleat}. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("module") // The modules that it exports to are built after it.
module cleat {
  requires static org.jspecify;

  exports cleat;
  exports cleat.cl;
  exports cleat.mem;
  exports cleat.text;
  exports cleat.internal to
      cleat.foreign,
      jocl;
  exports cleat.internal.opencl to
      cleat.foreign,
      jocl;
}
