package cleat.text;

/**
 * Packed bytes are damaged, cut short, from a later release or for another dictionary. The message
 * says which, and where. Streams and files throw an {@link java.io.IOException} with this cause.
 */
public final class PackedDataException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** An exception with this message. */
  public PackedDataException(String message) {
    super(message);
  }
}
