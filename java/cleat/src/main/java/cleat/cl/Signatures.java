package cleat.cl;

import cleat.internal.opencl.Retries;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is known of the parameters of a program's kernels. */
final class Signatures {
  static final Signatures NONE = new Signatures("", "");

  private static final int MAX_TYPEDEF_DEPTH = 16;

  private final Map<String, List<KernelArgument>> byKernel = new HashMap<>();
  private final Map<String, String> typedefs = new HashMap<>();

  /** {@code table} is that of cleat_program_build. */
  Signatures(String table, String source) {
    for (String line : table.lines().toList()) {
      String[] field = line.split("\t", -1);
      byKernel
          .computeIfAbsent(field[0], kernel -> new ArrayList<>())
          .add(
              KernelArgument.of(
                  field[1],
                  field[2],
                  Long.parseLong(field[3]),
                  Long.parseLong(field[4]),
                  Long.parseLong(field[5])));
    }
    if (source.contains("typedef")) {
      findTypedefs(source);
    }
  }

  /** Drivers give a typedef's name, not its meaning. A name with several meanings stays unknown. */
  private void findTypedefs(String source) {
    String code =
        Pattern.compile("//[^\n]*|/\\*.*?\\*/", Pattern.DOTALL).matcher(source).replaceAll(" ");
    Matcher found =
        Pattern.compile("\\btypedef\\s+((?:unsigned\\s+)?\\w+)\\s+(\\w+)\\s*;").matcher(code);
    while (found.find()) {
      String name = found.group(2);
      typedefs.merge(
          name, found.group(1).replaceAll("\\s+", " "), (a, b) -> a.equals(b) ? a : name);
    }
    // The preprocessor may have chosen some other definition, such as a struct's.
    typedefs
        .keySet()
        .removeIf(name -> Pattern.compile("}\\s*" + name + "\\s*;").matcher(code).find());
  }

  String resolve(String typeName) {
    String type = typeName;
    for (int depth = 0; depth < MAX_TYPEDEF_DEPTH; depth++) {
      type = typedefs.getOrDefault(type, type);
    }
    return type;
  }

  /** The parameters of a raw kernel; none if neither the table nor the driver describes them. */
  List<KernelArgument> of(long kernel, String name, int count) {
    List<KernelArgument> known = byKernel.get(name);
    if (known != null && known.size() == count) {
      return List.copyOf(known);
    }
    List<KernelArgument> asked = new ArrayList<>();
    try {
      for (int i = 0; i < count; i++) {
        asked.add(
            KernelArgument.of(
                Info.text(Shortcuts.ARGUMENT, kernel, i, 0x119A),
                Info.text(Shortcuts.ARGUMENT, kernel, i, 0x1198),
                Info.number(Shortcuts.ARGUMENT, kernel, i, 0x1196, Integer.BYTES),
                Info.number(Shortcuts.ARGUMENT, kernel, i, 0x1197, Integer.BYTES),
                Info.number(Shortcuts.ARGUMENT, kernel, i, 0x1199, Long.BYTES)));
      }
    } catch (CLException e) {
      if (Retries.isShortage(e.status())) {
        throw e;
      }
      return List.of();
    }
    return List.copyOf(asked);
  }
}
