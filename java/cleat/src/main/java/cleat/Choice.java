package cleat;

/**
 * Where a job ran, and why there.
 *
 * @param engine {@code "host"} or a device's name
 * @param reason in plain words, for people: the wording may change between releases
 */
public record Choice(String engine, String reason) {}
