package cleat;

/** The order of {@link java.util.Arrays#sort}: -0.0 before 0.0, and every NaN last. */
final class Order {
  private Order() {}

  // #each int long
  static boolean before($type$ x, $type$ y) {
    return x < y;
  }

  // #end

  // #each float double
  static boolean before($type$ x, $type$ y) {
    return !(x > y) && (x < y || breakTie(x, y));
  }

  /** Whether {@code <} orders it against any other such key: it is neither a NaN nor -0.0. */
  static boolean isOrdinary($type$ x) {
    return Math.abs(x) > 0 || bits(x) == 0;
  }

  /** The two are equal, and their bits differ only if they are the two zeros; or one is a NaN. */
  private static boolean breakTie($type$ x, $type$ y) {
    return x == y ? bits(x) < bits(y) : !$Box$.isNaN(x);
  }

  // #end

  private static int bits(float x) {
    return Float.floatToRawIntBits(x);
  }

  private static long bits(double x) {
    return Double.doubleToRawLongBits(x);
  }
}
