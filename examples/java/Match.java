import cleat.text.MatchMode;
import cleat.text.Matches;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.util.ArrayList;
import java.util.List;

/** Finds the words of a list in a text. Run it with {@code java -cp cleat.jar Match.java}. */
public class Match {
  public static void main(String[] args) {
    String text = "ERROR: disk full\nno errors on this disk";
    List<String> seen = new ArrayList<>();

    try (StringTable words = StringTable.of(List.of("error", "disk", "disk full"));
        WordMatcher matcher = WordMatcher.ignoringCase(words)) {
      // The text could as well be a byte[], a ByteBuffer, a Path or an InputStream.
      System.out.println(matcher.count(text, MatchMode.ALL) + " occurrences, overlaps included");

      Matches found = matcher.wholeWords().find(text, MatchMode.LEFTMOST_LONGEST);
      for (long i = 0; i < found.size(); i++) {
        System.out.printf("\"%s\" at %d%n", words.get(found.word(i)), found.start(i));
        seen.add(text.substring((int) found.start(i), (int) found.end(i)));
      }
    }

    if (!seen.equals(List.of("ERROR", "disk full", "disk"))) {
      throw new AssertionError("unexpected matches: " + seen);
    }
  }
}
