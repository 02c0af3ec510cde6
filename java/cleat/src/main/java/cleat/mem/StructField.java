package cleat.mem;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One field of the structs of {@code R}, from {@link StructLayout#field}. Find it once, and use it
 * for any {@link StructArray} of that record.
 */
public final class StructField<R extends Record> {
  private static final Pattern STEP = Pattern.compile("\\.(\\w+)|\\[(\\d{1,9})]");

  final StructLayout<R> layout;
  final Shape shape;
  final int offset;
  final String label;
  private final Class<?> type;

  StructField(StructLayout<R> layout, String path) {
    this.layout = layout;
    this.label = layout.name() + "." + path;
    Shape found = layout.shape;
    int at = 0;
    Matcher step = STEP.matcher(label);
    for (int next = layout.name().length(); next < label.length(); next = step.end()) {
      if (!step.region(next, label.length()).lookingAt()) {
        throw missing("a path reads like position.x or tags[2]");
      }
      if (step.group(1) != null && found instanceof RecordShape struct) {
        RecordShape.Member member = member(struct, step.group(1));
        at += member.offset();
        found = member.shape();
      } else if (step.group(2) != null && found instanceof Shape.FixedArray array) {
        int index = Integer.parseInt(step.group(2));
        if (index >= array.length()) {
          throw missing(label.substring(0, next) + " has " + array.length() + " elements");
        }
        found = array.element();
        at += index * found.bytes();
      } else {
        throw missing(label.substring(0, next) + " is of type " + found.javaType().getSimpleName());
      }
    }
    this.shape = found;
    this.type = found.javaType();
    this.offset = at;
  }

  private RecordShape.Member member(RecordShape struct, String name) {
    for (RecordShape.Member member : struct.members) {
      if (member.name().equals(name)) {
        return member;
      }
    }
    throw missing(
        struct.typeName() + " has " + struct.members.stream().map(m -> m.name()).toList());
  }

  private IllegalArgumentException missing(String why) {
    return new IllegalArgumentException("there is no field " + label + ": " + why);
  }

  /** Bytes from the start of the struct. */
  public int offset() {
    return offset;
  }

  /** The field's Java type. */
  public Class<?> type() {
    return type;
  }

  @Override
  public String toString() {
    return label;
  }
}
