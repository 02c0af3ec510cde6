import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the Java sources that differ only by element type. Usage: ExpandTemplates FROM TO.
 *
 * <p>A template is a Java file that uses the placeholders of {@link Type#fill}. If its name has
 * one, it is written once for each type that leaves anything of it. These lines, which nest, work
 * in any template:
 *
 * <pre>
 * // #each             what follows, once for each type; "#each int long" names the types
 * // #if float double  what follows, if the current type is one of these
 * // #else
 * // #end
 * </pre>
 *
 * <p>Within two {@code #each}, {@code $outer$} is the first one's type.
 */
final class ExpandTemplates {
  /** {@code code} is the value of C's cleat_type. */
  private record Type(String name, String box, int code) {
    String fill(String text) {
      return text.replace("$type$", name)
          .replace("$Type$", Character.toUpperCase(name.charAt(0)) + name.substring(1))
          .replace("$Box$", box)
          .replace("$wide$", name.equals("float") || name.equals("double") ? "double" : "long")
          .replace("$CODE$", Integer.toString(code));
    }
  }

  private static final List<Type> TYPES =
      List.of(
          new Type("byte", "Byte", 0),
          new Type("short", "Short", 2),
          new Type("char", "Character", 3),
          new Type("int", "Integer", 4),
          new Type("long", "Long", 6),
          new Type("float", "Float", 8),
          new Type("double", "Double", 9));

  /** Outside any {@code #each}, placeholders stay as they are, for the compiler to refuse. */
  private static final Type NONE = new Type("$type$", "$Box$", -1);

  private static final String DIRECTIVE = "// #";

  private final Path template;
  private final List<String> lines;
  private final StringBuilder output = new StringBuilder();

  private ExpandTemplates(Path template) throws IOException {
    this.template = template;
    this.lines = Files.readAllLines(template);
  }

  public static void main(String[] args) throws IOException {
    Path from = Path.of(args[0]);
    Path to = Files.createDirectories(Path.of(args[1]));
    Map<Path, String> sources = new HashMap<>();
    for (Path template : filesUnder(from)) {
      String name = from.relativize(template).toString();
      for (Type type : name.contains("$") ? TYPES : List.of(NONE)) {
        String source = new ExpandTemplates(template).expand(type);
        if (!source.isBlank()) {
          sources.put(to.resolve(type.fill(name)), "// Generated from " + name + ".\n" + source);
        }
      }
    }
    // A file that is up to date keeps its time, so that it is not compiled again.
    for (Path old : filesUnder(to)) {
      if (Files.readString(old).equals(sources.get(old))) {
        sources.remove(old);
      } else {
        Files.delete(old);
      }
    }
    for (Map.Entry<Path, String> source : sources.entrySet()) {
      Files.createDirectories(source.getKey().getParent());
      Files.writeString(source.getKey(), source.getValue());
    }
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private String expand(Type type) {
    int end = block(0, type, true);
    if (end < lines.size()) {
      throw fault(end, "this closes nothing");
    }
    return output.toString();
  }

  /** Expands lines up to the first unmatched #else or #end, and returns its index. */
  private int block(int start, Type type, boolean kept) {
    int at = start;
    for (; at < lines.size(); at++) {
      List<String> words = directive(at);
      if (words.isEmpty()) {
        output.append(kept ? type.fill(lines.get(at)) + "\n" : "");
      } else if (words.get(0).equals("else") || words.get(0).equals("end")) {
        break;
      } else {
        int end = section(at, words.get(0), named(at, words), type, kept);
        if (!directive(end).equals(List.of("end"))) {
          throw fault(at, "this has no #end");
        }
        at = end;
      }
    }
    return at;
  }

  private int section(int at, String verb, List<Type> types, Type current, boolean kept) {
    int end = at;
    switch (verb) {
      case "each" -> {
        for (Type type : types) {
          int from = output.length();
          end = block(at + 1, type, kept);
          if (!current.equals(NONE)) {
            output.replace(
                from, output.length(), output.substring(from).replace("$outer$", current.name()));
          }
        }
      }
      case "if" -> {
        end = block(at + 1, current, kept && types.contains(current));
        if (directive(end).equals(List.of("else"))) {
          end = block(end + 1, current, kept && !types.contains(current));
        }
      }
      default -> throw fault(at, "#" + verb + " is no directive");
    }
    return end;
  }

  private List<String> directive(int at) {
    String line = at < lines.size() ? lines.get(at).strip() : "";
    return line.startsWith(DIRECTIVE)
        ? List.of(line.substring(DIRECTIVE.length()).split(" +"))
        : List.of();
  }

  private List<Type> named(int at, List<String> words) {
    List<Type> types = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      types.add(
          TYPES.stream()
              .filter(type -> type.name().equals(word))
              .findAny()
              .orElseThrow(() -> fault(at, word + " is no element type")));
    }
    return types.isEmpty() ? TYPES : types;
  }

  private IllegalArgumentException fault(int at, String what) {
    return new IllegalArgumentException(template + ":" + (at + 1) + ": " + what);
  }
}
