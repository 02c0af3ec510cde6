package cleat.text;

/** Takes matches as they are found, in order, on the thread that started the search. */
@FunctionalInterface
public interface MatchVisitor {
  /**
   * The text from {@code start} up to {@code end} is word number {@code word}. An exception ends
   * the search, and reaches its caller unchanged.
   *
   * @return true for more matches, false to end the search
   */
  boolean visit(long start, long end, int word);
}
