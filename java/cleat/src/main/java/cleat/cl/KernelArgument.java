package cleat.cl;

import java.util.Locale;

/**
 * A parameter of a kernel, as the compiler describes it.
 *
 * @param name its name in the source
 * @param typeName such as "float" or "int*", without qualifiers
 * @param space where a pointer points; {@link Space#PRIVATE} for a value
 * @param access how an image or a pipe is used; {@link Access#NONE} for anything else
 * @param isConst whether a pointer's target is constant
 * @param isPipe whether it is a pipe, of packets of {@code typeName}
 */
public record KernelArgument(
    String name, String typeName, Space space, Access access, boolean isConst, boolean isPipe) {
  /** An address space. */
  public enum Space {
    /** {@code global}. */
    GLOBAL,
    /** {@code local}. */
    LOCAL,
    /** {@code constant}. */
    CONSTANT,
    /** {@code private}. */
    PRIVATE
  }

  /** An access qualifier. */
  public enum Access {
    /** {@code read_only}. */
    READ_ONLY,
    /** {@code write_only}. */
    WRITE_ONLY,
    /** {@code read_write}. */
    READ_WRITE,
    /** None. */
    NONE
  }

  /** From OpenCL's codes, which count up in the order of the enums. */
  @SuppressWarnings("EnumOrdinal") // The constants are in the order of OpenCL's codes.
  static KernelArgument of(String name, String typeName, long space, long access, long qualifiers) {
    int spaceIndex =
        space >= 0x119B && space <= 0x119E ? (int) space - 0x119B : Space.PRIVATE.ordinal();
    int accessIndex =
        access >= 0x11A0 && access <= 0x11A3 ? (int) access - 0x11A0 : Access.NONE.ordinal();
    return new KernelArgument(
        name,
        typeName,
        Space.values()[spaceIndex],
        Access.values()[accessIndex],
        (qualifiers & 1) != 0,
        (qualifiers & 8) != 0);
  }

  /** As in the source: "float factor", "global int* keys". */
  @Override
  public String toString() {
    String qualifier =
        isPipe
            ? "pipe "
            : typeName.endsWith("*") ? space.name().toLowerCase(Locale.ROOT) + " " : "";
    return qualifier + typeName + " " + name;
  }
}
