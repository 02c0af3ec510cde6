package org.jocl;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.StringJoiner;

/** A list of names and values. */
abstract class cl_abstract_properties extends NativePointerObject {
  private long[] words;

  cl_abstract_properties() {
    setWords(new long[1]);
  }

  /** Appends a name and its value. */
  public void addProperty(long id, long value) {
    long[] longer = Arrays.copyOf(words, words.length + 2);
    longer[words.length - 1] = id;
    longer[words.length] = value;
    setWords(longer);
  }

  private void setWords(long[] list) {
    words = list;
    buffer = LongBuffer.wrap(list);
  }

  /** The list as C takes it, with its closing zero. */
  long[] words() {
    return words;
  }

  /** The name of a property. */
  protected abstract String propertyString(long value);

  /** The list, as {@code NAME=value,NAME=value}. */
  protected String buildString() {
    StringJoiner pairs = new StringJoiner(",");
    for (int i = 0; i + 1 < words.length; i += 2) {
      pairs.add(propertyString(words[i]) + "=" + words[i + 1]);
    }
    return pairs.toString();
  }
}
