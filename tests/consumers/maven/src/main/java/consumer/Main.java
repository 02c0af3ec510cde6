package consumer;

import cleat.Cleat;
import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.Range;
import cleat.text.MatchMode;
import cleat.text.StringTable;
import cleat.text.WordMatcher;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;

/** A user's program: a sort, a match, a kernel and a call of JOCL's. */
public final class Main {
  public static void main(String[] args) {
    int[] values = {3, 1, 2};
    Cleat.sort(values);

    CL.setExceptionsEnabled(true);
    CL.clGetPlatformIDs(0, null, new int[1]);

    try (CLContext cl = CLContext.create();
        StringTable words = StringTable.of(List.of("he", "she"));
        WordMatcher matcher = WordMatcher.of(words)) {
      CLCommandQueue queue = cl.createQueue();
      CLBuffer data = cl.upload(values);
      String source = "kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }";
      queue.launch(cl.build(source).kernel("twice"), Range.of(3), data);
      queue.read(data, values);
      long matches = matcher.count("ushers", MatchMode.ALL);
      System.out.println(Arrays.toString(values) + " and " + matches + " matches");
    }
  }
}
