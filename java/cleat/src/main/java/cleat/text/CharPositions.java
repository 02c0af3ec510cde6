package cleat.text;

/**
 * Turns positions in a text's {@link Utf8Pieces} into positions in its chars. Starts never go back,
 * so one pass over the chunks that hold a match finds them all. A word that splits a character is
 * widened to all of it.
 */
final class CharPositions implements MatchVisitor {
  private final CharSequence text;
  private final Utf8Pieces pieces;
  private final int[] wordChars;
  private final MatchVisitor visitor;

  // Where one character starts.
  private int charPosition;
  private long bytePosition;

  /** {@code wordChars} is from {@link NativeMatcher#measureInChars}. */
  CharPositions(CharSequence text, Utf8Pieces pieces, int[] wordChars, MatchVisitor visitor) {
    this.text = text;
    this.pieces = pieces;
    this.wordChars = wordChars;
    this.visitor = visitor;
  }

  @Override
  public boolean visit(long start, long end, int word) {
    Utf8Pieces.Mark mark = pieces.passMarks(start);
    int index = mark == null ? charPosition : mark.chars();
    long position = mark == null ? bytePosition : mark.bytes();
    int character = Character.codePointAt(text, index);
    while (position + utf8Bytes(character) <= start) {
      position += utf8Bytes(character);
      index += Character.charCount(character);
      character = Character.codePointAt(text, index);
    }
    charPosition = index;
    bytePosition = position;
    int split = position < start ? Character.charCount(character) : 0;
    return visitor.visit(index, (long) index + split + wordChars[word], word);
  }

  private static int utf8Bytes(int character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  }
}
