package cleat.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The reference. It works on chars; bytes come to it as ISO-8859-1. */
record NaiveMatcher(List<String> words, boolean ignoreCase, Border border) {
  enum Border {
    ANY,
    WORD,
    LINE;

    boolean passes(String text, int at) {
      if (this == ANY || at < 0 || at >= text.length()) {
        return true;
      }
      char c = text.charAt(at);
      return this == LINE ? c == '\n' : c > 127 || !(Character.isLetterOrDigit(c) || c == '_');
    }

    WordMatcher view(WordMatcher matcher) {
      return this == ANY ? matcher : this == WORD ? matcher.wholeWords() : matcher.wholeLines();
    }
  }

  record Match(long start, long end, int word) {}

  static List<Match> listOf(Matches found) {
    List<Match> list = new ArrayList<>();
    for (long i = 0; i < found.size(); i++) {
      list.add(new Match(found.start(i), found.end(i), found.word(i)));
    }
    return list;
  }

  List<Match> find(String text, MatchMode mode) {
    List<Match> all = occurrences(fold(text));
    List<Match> chosen = new ArrayList<>();
    long free = 0;
    for (int i = 0; i < all.size(); i++) {
      Match match = all.get(i);
      boolean longest = i + 1 == all.size() || all.get(i + 1).start() > match.start();
      if (mode == MatchMode.ALL || (longest && match.start() >= free)) {
        chosen.add(match);
        free = mode == MatchMode.LEFTMOST_LONGEST ? match.end() : 0;
      }
    }
    return chosen;
  }

  long[] countPerWord(List<Match> matches) {
    long[] counts = new long[words.size()];
    matches.forEach(match -> counts[match.word()]++);
    return counts;
  }

  private List<Match> occurrences(String text) {
    List<Match> all = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int index = 0; index < words.size(); index++) {
      String word = fold(words.get(index));
      for (int at = seen.add(word) ? text.indexOf(word) : -1;
          at >= 0;
          at = text.indexOf(word, at + 1)) {
        if (border.passes(text, at - 1) && border.passes(text, at + word.length())) {
          all.add(new Match(at, at + (long) word.length(), index));
        }
      }
    }
    all.sort(Comparator.comparingLong(Match::start).thenComparingLong(Match::end));
    return all;
  }

  private String fold(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; ignoreCase && i < chars.length; i++) {
      chars[i] = chars[i] < 128 ? Character.toLowerCase(chars[i]) : chars[i];
    }
    return new String(chars);
  }
}
