package cleat.cl;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one parameter of a kernel accepts. */
final class Parameter {
  enum Kind {
    BYTE(1),
    SHORT(2),
    INT(4),
    LONG(8),
    HALF(2),
    FLOAT(4),
    DOUBLE(8),
    VECTOR(0),
    /** A struct, or a name whose meaning is unknown. */
    OTHER_VALUE(0),
    POINTER(0),
    LOCAL(0),
    IMAGE(0),
    PIPE(0),
    SAMPLER(0),
    QUEUE(0),
    /** The driver does not describe it. */
    UNKNOWN(0);

    final int bytes;

    Kind(int bytes) {
      this.bytes = bytes;
    }

    boolean isInteger() {
      return compareTo(LONG) <= 0;
    }
  }

  private static final Pattern NUMBER =
      Pattern.compile("(u|unsigned )?(char|short|int|long|half|float|double)(\\d*)");

  final Kind kind;
  private final String title;
  private final @Nullable KernelArgument argument;
  private final boolean unsigned;

  /** For numbers and vectors, the signed type that Java has for it. */
  private final String type;

  Parameter(String kernel, int index, @Nullable KernelArgument argument, Signatures signatures) {
    this.argument = argument;
    title =
        "kernel "
            + kernel
            + ", argument "
            + index
            + (argument == null ? "" : " (" + argument + ")");
    String declared = argument == null ? "" : signatures.resolve(argument.typeName());
    Matcher number = NUMBER.matcher(declared);
    boolean isNumber = number.matches();
    unsigned = isNumber && number.group(1) != null;
    type = isNumber ? number.group(2).replace("half", "short") + number.group(3) : declared;
    kind =
        argument == null
            ? Kind.UNKNOWN
            : kindOf(argument, isNumber ? number.group(2) + number.group(3) : declared, isNumber);
  }

  private static Kind kindOf(KernelArgument argument, String type, boolean isNumber) {
    if (argument.isPipe()) {
      return Kind.PIPE;
    }
    boolean isImage =
        argument.access() != KernelArgument.Access.NONE || type.matches("image[123]d\\w*_t");
    return switch (type) {
      case "sampler_t" -> Kind.SAMPLER;
      case "queue_t" -> Kind.QUEUE;
      case "char" -> Kind.BYTE;
      case "short" -> Kind.SHORT;
      case "int" -> Kind.INT;
      case "long" -> Kind.LONG;
      case "half" -> Kind.HALF;
      case "float" -> Kind.FLOAT;
      case "double" -> Kind.DOUBLE;
      default ->
          switch (argument.space()) {
            case LOCAL -> Kind.LOCAL;
            case GLOBAL, CONSTANT -> isImage ? Kind.IMAGE : Kind.POINTER;
            case PRIVATE -> isNumber ? Kind.VECTOR : isImage ? Kind.IMAGE : Kind.OTHER_VALUE;
          };
    };
  }

  /** The size in which to pass a number. An integer may be widened, if its value is kept. */
  int bytesFor(Kind given, long bits, String givenName) {
    if (given == kind
        || kind == Kind.OTHER_VALUE
        || kind == Kind.UNKNOWN
        || (kind == Kind.HALF && given == Kind.SHORT)) {
      return given.bytes;
    }
    if (!kind.isInteger() || !given.isInteger() || given.bytes > kind.bytes) {
      throw refuse(givenName);
    }
    if (unsigned && bits < 0) {
      throw refuse("the negative " + givenName + " " + bits);
    }
    return kind.bytes;
  }

  void check(Values.Settled value) {
    boolean fits =
        kind == Kind.VECTOR
            ? type.equals(value.typeName)
            : kind == Kind.OTHER_VALUE || kind == Kind.UNKNOWN;
    if (!fits) {
      throw refuse(value.className);
    }
  }

  void check(Kind needed, Object value) {
    if (kind != needed && kind != Kind.UNKNOWN) {
      throw refuse(value);
    }
  }

  void check(CLImage image) {
    check(Kind.IMAGE, image);
    if (argument == null) {
      return;
    }
    if (type.startsWith("image")
        && !type.replace("_depth", "").equals(image.shape().type().typeName)) {
      throw refuse("an " + image.shape().type().typeName);
    }
    CLMemory.Flag wrong =
        argument.access() == KernelArgument.Access.READ_ONLY
            ? CLMemory.Flag.WRITE_ONLY
            : CLMemory.Flag.READ_ONLY;
    if (image.has(wrong)) {
      throw refuse("an image that is " + wrong);
    }
  }

  IllegalArgumentException refuse(Object value) {
    return refuse(value.getClass().getSimpleName());
  }

  IllegalArgumentException refuse(String got) {
    return new IllegalArgumentException(title + ": got " + got);
  }

  @Override
  public String toString() {
    return title;
  }
}
