package cleat.text;

import java.util.Arrays;
import java.util.Objects;

/**
 * The matches in a text, in order of start and then of end. Positions count bytes, or chars in a
 * {@link CharSequence}. They lie on the heap, at 16 bytes each, and never change.
 */
public final class Matches {
  private static final int PAGE_MATCHES = 1 << 14;

  /** Two longs a match: its start, and its length above its word. */
  private final long[][] pages;

  private final long size;

  private Matches(long[][] pages, long size) {
    this.pages = pages;
    this.size = size;
  }

  /** The number of matches. */
  public long size() {
    return size;
  }

  /** The position of a match's first byte or char. */
  public long start(long index) {
    return field(index, 0);
  }

  /** The position after its last. */
  public long end(long index) {
    return start(index) + (field(index, 1) >>> Integer.SIZE);
  }

  /** Its word's index in the list; of equal words, the first. */
  public int word(long index) {
    return (int) field(index, 1);
  }

  private long field(long index, int field) {
    Objects.checkIndex(index, size);
    return pages[(int) (index / PAGE_MATCHES)][2 * (int) (index % PAGE_MATCHES) + field];
  }

  @Override
  public String toString() {
    return "Matches[" + size + "]";
  }

  /** Only the first page is ever copied, and none is large enough to trouble the collector. */
  static final class Collector implements MatchVisitor {
    private long[] page = new long[16];
    private long[][] pages = {page};
    private int pageCount = 1;
    private int filled;

    @Override
    public boolean visit(long start, long end, int word) {
      if (filled == page.length) {
        grow();
      }
      page[filled++] = start;
      page[filled++] = ((end - start) << Integer.SIZE) | word;
      return true;
    }

    private void grow() {
      if (filled < 2 * PAGE_MATCHES) {
        page = Arrays.copyOf(page, 2 * filled);
      } else {
        if (pageCount == pages.length) {
          pages = Arrays.copyOf(pages, 2 * pageCount);
        }
        page = new long[2 * PAGE_MATCHES];
        pageCount++;
        filled = 0;
      }
      pages[pageCount - 1] = page;
    }

    Matches finish() {
      return new Matches(pages, (pageCount - 1L) * PAGE_MATCHES + filled / 2);
    }
  }
}
