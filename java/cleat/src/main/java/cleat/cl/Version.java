package cleat.cl;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version of OpenCL.
 *
 * @param major the number before the dot
 * @param minor the number after it
 */
public record Version(int major, int minor) implements Comparable<Version> {
  static final Version V1_2 = new Version(1, 2);
  static final Version V2_0 = new Version(2, 0);
  static final Version V2_1 = new Version(2, 1);
  static final Version V2_2 = new Version(2, 2);
  static final Version V3_0 = new Version(3, 0);

  private static final Pattern NUMBERS = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  /** From a driver's "OpenCL 3.0 ..."; 1.0 if it holds no version. */
  static Version parse(String text) {
    Matcher found = NUMBERS.matcher(text);
    return found.find()
        ? new Version(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2)))
        : new Version(1, 0);
  }

  /** Whether this is {@code major.minor} or later. */
  public boolean isAtLeast(int major, int minor) {
    return compareTo(new Version(major, minor)) >= 0;
  }

  @Override
  public int compareTo(Version other) {
    return major != other.major
        ? Integer.compare(major, other.major)
        : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }

  /** Throws unless this, the version of {@code owner}, is at least the one that a call needs. */
  void require(Version needed, String call, String owner) {
    if (compareTo(needed) < 0) {
      throw new UnsupportedOperationException(
          call + " needs OpenCL " + needed + ", and " + owner + " has " + this);
    }
  }
}
