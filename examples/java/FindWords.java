import static java.nio.charset.StandardCharsets.UTF_8;

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLKernel;
import cleat.cl.Range;
import cleat.text.StringTable;
import java.util.ArrayList;
import java.util.List;

/**
 * For each position of a text, finds which string of a table starts there: the longest, if several
 * do.
 *
 * <p>java -cp build/jars/cleat.jar examples/java/FindWords.java
 */
public final class FindWords {
  private static final String SOURCE =
      """
      #include <cleat/strings.h>

      kernel void find(global const cleat_strings *words, global const uchar *bytes, ulong length,
                       global int *found) {
          cleat_string text = cleat_string_of(bytes, length);
          size_t position = get_global_id(0);
          int best = -1;
          for (int k = 0; k < cleat_strings_count(words); k++) {
              cleat_string word = cleat_strings_at(words, k);
              if (cleat_string_occurs_at(word, text, position)
                  && (best < 0 || word.length > cleat_strings_at(words, best).length))
                  best = k;
          }
          found[position] = best;
      }
      """;

  public static void main(String[] args) {
    byte[] text = "she sells seashells by the seashore".getBytes(UTF_8);
    int[] wordAt = new int[text.length];
    List<String> report = new ArrayList<>();

    try (CLContext context = CLContext.create();
        StringTable words = StringTable.of(List.of("sea", "seashore", "she", "shells"))) {
      CLCommandQueue queue = context.createQueue();
      CLKernel find = context.build(SOURCE).kernel("find");
      CLBuffer found = context.upload(wordAt);
      long length = text.length;
      queue.launch(
          find, Range.of(length), words.upload(context), context.upload(text), length, found);
      queue.read(found, wordAt);

      for (int position = 0; position < text.length; position++) {
        if (wordAt[position] >= 0) {
          report.add(position + ":" + words.get(wordAt[position]));
        }
      }
    }
    System.out.println(report);
    if (!report.equals(List.of("0:she", "10:sea", "13:shells", "27:seashore"))) {
      throw new IllegalStateException("the words are wrong");
    }
  }
}
