/** Cleat for {@code MemorySegment}s, on JDK 22 and later. See {@link cleat.foreign.Segments}. */
@org.jspecify.annotations.NullMarked
module cleat.foreign {
  requires static org.jspecify;
  requires transitive cleat;

  exports cleat.foreign;
}
