package cleat.mem;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes the OpenCL C that declares a struct, after the structs within it. */
final class Typedefs {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** The words of OpenCL C that Java allows as names. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "auto|extern|inline|register|restrict|signed|sizeof|struct|typedef|union|unsigned|bool"
              + "|half|pipe|vec_step|NULL|NAN|INFINITY|MAXFLOAT|image[123]d\\w*_t"
              + "|(__)?(global|local|constant|private|generic|kernel|read_only|write_only|read_write)");

  /** These may name a field, but no second type. */
  private static final Pattern BUILT_IN_TYPE =
      Pattern.compile("(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?");

  private final StringBuilder text = new StringBuilder();
  private final Map<String, Class<?>> declared = new HashMap<>();

  private Typedefs() {}

  static String of(RecordShape struct) {
    Typedefs typedefs = new Typedefs();
    typedefs.add(struct);
    return typedefs.text.toString();
  }

  private void add(Shape shape) {
    if (shape instanceof Shape.FixedArray array) {
      add(array.element());
    } else if (shape instanceof RecordShape struct && !struct.isVector() && isNew(struct)) {
      StringBuilder body = new StringBuilder();
      for (RecordShape.Member member : struct.members) {
        checkName(member.name(), member.label(), false);
        add(member.shape());
        body.append("    ").append(member.shape().declare(member.name())).append(";\n");
      }
      // Two layouts may share a struct. Two different structs of one name must still clash.
      String name = struct.typeName();
      String guard = "CLEAT_STRUCT_" + name + "_" + Integer.toHexString(body.toString().hashCode());
      text.append("#ifndef " + guard + "\n#define " + guard + "\n")
          .append("typedef struct " + name + " {\n" + body + "} " + name + ";\n#endif\n");
    }
  }

  private boolean isNew(RecordShape struct) {
    Class<?> type = struct.javaType();
    checkName(struct.typeName(), type.getName(), true);
    Class<?> earlier = declared.putIfAbsent(struct.typeName(), type);
    if (earlier != null && earlier != type) {
      throw new IllegalArgumentException(
          earlier.getName() + " and " + type.getName() + " would be one struct; rename either");
    }
    return earlier == null;
  }

  private static void checkName(String name, String label, boolean ofType) {
    if (!IDENTIFIER.matcher(name).matches()
        || RESERVED.matcher(name).matches()
        || (ofType && BUILT_IN_TYPE.matcher(name).matches())) {
      throw new IllegalArgumentException(
          label + " has a name that OpenCL C does not allow; rename it");
    }
  }
}
