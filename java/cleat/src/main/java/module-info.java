/** Fast primitives on a GPU, or on the CPU's vector units. Start at {@link cleat.Cleat}. */
@org.jspecify.annotations.NullMarked
module cleat {
  requires static org.jspecify;

  exports cleat;
  exports cleat.cl;
}
