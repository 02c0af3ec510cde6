package cleat.text;

/**
 * Packed data, or a saved matcher, dictionary or table, is damaged, cut short, from a later release
 * or for another dictionary. The message says which, and where. Streams and files throw an {@link
 * java.io.IOException} with this cause.
 */
public final class DamagedDataException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** An exception with this message. */
  public DamagedDataException(String message) {
    super(message);
  }
}
