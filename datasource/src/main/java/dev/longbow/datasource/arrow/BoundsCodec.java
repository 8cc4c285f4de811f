package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** {@link ColumnBounds} as bytes, in the form that docs/format.md gives. */
public final class BoundsCodec {
  private static final int HAS_MIN = 1;
  private static final int HAS_MAX = 2;
  private static final int MAY_HOLD_NAN = 4;
  private static final int ENCLOSING = 8;
  private static final int EXACT = 16;

  private BoundsCodec() {}

  public static void write(ByteArrayOutputStream out, DataType type, ColumnBounds bounds) {
    Object min = bounds.min();
    Object max = bounds.max();
    out.write(
        (min == null ? 0 : HAS_MIN)
            | (max == null ? 0 : HAS_MAX)
            | (bounds.mayHoldNaN() ? MAY_HOLD_NAN : 0)
            | (bounds.trust() == Trust.ENCLOSING ? ENCLOSING : 0)
            | (bounds.trust() == Trust.EXACT ? EXACT : 0));
    Varints.write(out, bounds.nullCount());
    if (min != null) {
      writeValue(out, type, min);
    }
    if (max != null) {
      writeValue(out, type, max);
    }
  }

  /**
   * Reads at the buffer's position and moves past. Damaged bytes give an {@link
   * IllegalArgumentException} or a {@link java.nio.BufferUnderflowException}.
   */
  public static ColumnBounds read(ByteBuffer in, DataType type) {
    int flags = in.get();
    long nullCount = Varints.read(in);
    Object min = (flags & HAS_MIN) == 0 ? null : readValue(in, type);
    Object max = (flags & HAS_MAX) == 0 ? null : readValue(in, type);
    Trust inexact = (flags & ENCLOSING) == 0 ? Trust.SKIP_ONLY : Trust.ENCLOSING;
    return new ColumnBounds(
        min,
        max,
        nullCount,
        (flags & MAY_HOLD_NAN) != 0,
        (flags & EXACT) == 0 ? inexact : Trust.EXACT);
  }

  private static void writeValue(ByteArrayOutputStream out, DataType type, Object value) {
    if (value instanceof UTF8String text) {
      writeBytes(out, text.getBytes());
    } else if (value instanceof byte[] bytes) {
      writeBytes(out, bytes);
    } else if (value instanceof Decimal decimal) {
      int scale = ((DecimalType) type).scale();
      writeBytes(out, decimal.toJavaBigDecimal().setScale(scale).unscaledValue().toByteArray());
    } else if (value instanceof Boolean flag) {
      Varints.write(out, flag ? 1 : 0);
    } else if (Storage.of(type) == Storage.DOUBLE) {
      Varints.write(out, Double.doubleToLongBits(((Number) value).doubleValue()));
    } else {
      Varints.write(out, ((Number) value).longValue());
    }
  }

  private static Object readValue(ByteBuffer in, DataType type) {
    if (type instanceof DecimalType decimal) {
      return Decimal.apply(new BigDecimal(new BigInteger(readBytes(in)), decimal.scale()));
    }
    return switch (Storage.of(type)) {
      case BYTES -> CatalystValues.ofBytes(type, readBytes(in));
      case DOUBLE -> CatalystValues.ofDouble(type, Double.longBitsToDouble(Varints.read(in)));
      default -> CatalystValues.ofLong(type, Varints.read(in));
    };
  }

  private static void writeBytes(ByteArrayOutputStream out, byte[] bytes) {
    Varints.write(out, bytes.length);
    out.writeBytes(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[Varints.readLength(in)];
    in.get(bytes);
    return bytes;
  }
}
