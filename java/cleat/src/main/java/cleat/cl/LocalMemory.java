package cleat.cl;

/**
 * The argument for a kernel's {@code local} pointer.
 *
 * @param bytes how much each work-group gets
 */
public record LocalMemory(long bytes) {
  /** Refuses less than one byte, and absurd sizes. */
  public LocalMemory {
    if (bytes < 1 || bytes > 1L << 48) {
      throw new IllegalArgumentException("local memory cannot have " + bytes + " bytes");
    }
  }

  /** So many bytes for each work-group. */
  public static LocalMemory ofBytes(long bytes) {
    return new LocalMemory(bytes);
  }
}
