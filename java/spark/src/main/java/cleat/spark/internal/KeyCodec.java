package cleat.spark.internal;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Turns the key of a one-column row into its rank, a long that ascends in the order asked for, and
 * back.
 */
record KeyCodec(Storage storage, DataType type, boolean descending) implements Serializable {
  /** How a row holds a key. */
  enum Storage {
    BYTE,
    SHORT,
    INT,
    LONG,
    DECIMAL,
    FLOAT,
    DOUBLE
  }

  /** Null if no long holds the type. */
  static @Nullable KeyCodec of(DataType type, boolean descending) {
    Storage storage =
        switch (type.typeName()) {
          case "byte" -> Storage.BYTE;
          case "short" -> Storage.SHORT;
          case "integer", "date" -> Storage.INT;
          case "long", "timestamp", "timestamp_ntz" -> Storage.LONG;
          case "float" -> Storage.FLOAT;
          case "double" -> Storage.DOUBLE;
          default -> isShortDecimal(type) ? Storage.DECIMAL : null;
        };
    return storage == null ? null : new KeyCodec(storage, type, descending);
  }

  private static boolean isShortDecimal(DataType type) {
    return type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS();
  }

  /** Every NaN becomes the one positive NaN, which ranks above infinity. */
  long read(InternalRow row) {
    long value =
        switch (storage) {
          case BYTE -> row.getByte(0);
          case SHORT -> row.getShort(0);
          case INT -> row.getInt(0);
          case LONG -> row.getLong(0);
          case DECIMAL -> ((Decimal) row.get(0, type)).toUnscaledLong();
          case FLOAT -> flipNegative(Double.doubleToLongBits(row.getFloat(0)));
          case DOUBLE -> flipNegative(Double.doubleToLongBits(row.getDouble(0)));
        };
    return descending ? ~value : value;
  }

  void write(UnsafeRow row, long rank) {
    long value = descending ? ~rank : rank;
    switch (storage) {
      case BYTE -> row.setByte(0, (byte) value);
      case SHORT -> row.setShort(0, (short) value);
      case INT -> row.setInt(0, (int) value);
      case LONG, DECIMAL -> row.setLong(0, value);
      case FLOAT -> row.setFloat(0, (float) Double.longBitsToDouble(flipNegative(value)));
      case DOUBLE -> row.setDouble(0, Double.longBitsToDouble(flipNegative(value)));
    }
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
