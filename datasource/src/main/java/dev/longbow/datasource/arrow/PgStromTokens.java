package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.longbow.datasource.arrow.ArrowField.Kind;
import dev.longbow.datasource.arrow.PgStromBounds.Span;
import dev.longbow.datasource.format.ColumnBounds;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The text of PG-Strom's bounds. Whatever is malformed, out of range or out of order is unknown.
 */
final class PgStromTokens {
  /** Stands in a list for a batch without bounds. */
  static final String UNKNOWN = "null";

  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,80}");
  private static final Pattern NUMBER =
      Pattern.compile("-?[0-9]{1,320}(\\.[0-9]{0,80})?([eE][-+]?[0-9]{1,3})?");

  /** Per-batch floats are rounded to six places. */
  private static final double ROUNDING = 1e-6;

  /** PG-Strom's reader cuts longer text, and does not round the maximum up. */
  private static final int TEXT_BYTES = 31;

  private PgStromTokens() {}

  /** Reads tokens of the footer's lists: stored integers, a float's bits, or unscaled decimals. */
  static @Nullable Span ofList(ArrowField field, String minToken, String maxToken) {
    if (!INTEGER.matcher(minToken.trim()).matches()
        || !INTEGER.matcher(maxToken.trim()).matches()) {
      return null;
    }
    BigInteger min = new BigInteger(minToken.trim());
    BigInteger max = new BigInteger(maxToken.trim());
    try {
      return switch (field.kind()) {
        case FLOAT -> floats(field, fromBits(field, min), fromBits(field, max));
        // The -2^127 that stands for -1 has too many digits for any decimal.
        case DECIMAL ->
            decimals(field, new BigDecimal(min, field.scale()), new BigDecimal(max, field.scale()));
        default -> integers(field, min, max);
      };
    } catch (ArithmeticException outOfRange) {
      return null;
    }
  }

  /** Reads the halves of a batch's key: stored integers, or floats and decimals as people write. */
  static @Nullable Span ofKey(ArrowField field, String min, String max) {
    if (field.kind() != Kind.FLOAT && field.kind() != Kind.DECIMAL) {
      return ofList(field, min, max);
    }
    if (!NUMBER.matcher(min).matches() || !NUMBER.matcher(max).matches()) {
      return null;
    }
    if (field.kind() == Kind.FLOAT) {
      double low = Math.nextDown(Double.parseDouble(min) - ROUNDING);
      double high = Math.nextUp(Double.parseDouble(max) + ROUNDING);
      return field.width() == 4
          ? floats(field, Math.nextDown((float) low), Math.nextUp((float) high))
          : floats(field, low, high);
    }
    try {
      return decimals(field, new BigDecimal(min), new BigDecimal(max));
    } catch (ArithmeticException outOfRange) {
      return null;
    }
  }

  private static double fromBits(ArrowField field, BigInteger bits) {
    return field.width() == 4
        ? Float.intBitsToFloat(bits.intValueExact())
        : Double.longBitsToDouble(bits.longValueExact());
  }

  private static @Nullable Span floats(ArrowField field, double min, double max) {
    DataType type = field.requireType();
    return min <= max
        ? new Span(CatalystValues.ofDouble(type, min), CatalystValues.ofDouble(type, max))
        : null;
  }

  private static @Nullable Span decimals(ArrowField field, BigDecimal min, BigDecimal max) {
    DecimalType type = (DecimalType) field.requireType();
    BigInteger low = min.setScale(type.scale(), RoundingMode.FLOOR).unscaledValue();
    BigInteger high = max.setScale(type.scale(), RoundingMode.CEILING).unscaledValue();
    return min.compareTo(max) <= 0
        ? new Span(CatalystValues.ofUnscaled(type, low), CatalystValues.ofUnscaled(type, high))
        : null;
  }

  private static @Nullable Span integers(ArrowField field, BigInteger min, BigInteger max) {
    int bits = 8 * field.width();
    if (field.kind() == Kind.UNSIGNED) {
      // Writers print them as signed, or extend the sign.
      BigInteger mask = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
      return ordered(field, min.and(mask), max.and(mask));
    }
    return min.bitLength() < bits && max.bitLength() < bits ? ordered(field, min, max) : null;
  }

  private static @Nullable Span ordered(ArrowField field, BigInteger min, BigInteger max) {
    return min.compareTo(max) <= 0 ? new Span(value(field, min), value(field, max)) : null;
  }

  private static Object value(ArrowField field, BigInteger stored) {
    DataType type = field.requireType();
    if (type instanceof DecimalType decimal) {
      return CatalystValues.ofUnscaled(decimal, stored);
    }
    long value = field.unit().convert(stored.longValueExact());
    return CatalystValues.ofLong(type, type instanceof DateType ? Math.toIntExact(value) : value);
  }

  /** Whether PG-Strom keeps lists for a type as we write it. */
  static boolean hasLists(DataType type) {
    return type instanceof NumericType
        || type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  /** Writes one bound for a list. PG-Strom has no way to hear of a NaN above the maximum. */
  static String toList(ColumnBounds bounds, @Nullable Object bound) {
    if (bound == null || bounds.mayHoldNaN()) {
      return UNKNOWN;
    }
    if (bound instanceof Float number) {
      return Integer.toString(Float.floatToIntBits(number));
    }
    if (bound instanceof Double number) {
      return Long.toString(Double.doubleToLongBits(number));
    }
    return bound instanceof Decimal decimal
        ? decimal.toJavaBigDecimal().unscaledValue().toString()
        : bound.toString();
  }

  /** Writes the value of a batch's key; null if PG-Strom could not read the bounds as they are. */
  static @Nullable String toKey(DataType type, ColumnBounds bounds) {
    if (bounds.mayHoldNaN() || !(hasLists(type) || type instanceof StringType)) {
      return null;
    }
    String min = plain(bounds.min());
    String max = plain(bounds.max());
    return min == null || max == null ? null : min + "," + max;
  }

  private static @Nullable String plain(@Nullable Object bound) {
    if (bound instanceof UTF8String string) {
      String text = string.toString();
      boolean fits = string.numBytes() <= TEXT_BYTES && US_ASCII.newEncoder().canEncode(text);
      return fits && text.indexOf(',') < 0 && text.indexOf(0) < 0 ? text : null;
    }
    if (bound instanceof Float || bound instanceof Double) {
      double number = ((Number) bound).doubleValue();
      return Double.isFinite(number) ? Double.toString(number) : null;
    }
    if (bound instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().toPlainString();
    }
    return bound == null ? null : bound.toString();
  }
}
