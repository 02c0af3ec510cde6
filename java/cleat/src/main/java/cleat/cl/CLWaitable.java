package cleat.cl;

/** What a command can wait for: an event, or a list of them. */
public sealed interface CLWaitable permits CLEvent, CLEventList {
  /**
   * Blocks until it has completed.
   *
   * @throws CLException if it has failed
   */
  void waitFor();
}
