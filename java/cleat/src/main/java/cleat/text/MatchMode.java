package cleat.text;

/** Which occurrences are matches. In every mode they come in order of start, and then of end. */
public enum MatchMode {
  /** Every occurrence of every word, overlapping or not. */
  ALL(0),
  /** The longest word at the first position that has one, and so on from its end. */
  LEFTMOST_LONGEST(1),
  /** The longest word at every position that has one. */
  LONGEST_AT_EACH(2);

  /** C's cleat_match_mode. */
  final int code;

  MatchMode(int code) {
    this.code = code;
  }
}
