package dev.longbow.core.vector;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** A column of {@link Storage#INT128}: two's complement, split into a high and a low word. */
public final class Int128Vector extends Vector {
  private final long[] high;
  private final long[] low;

  public Int128Vector(
      DataType type, int size, long[] high, long[] low, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.high = high;
    this.low = low;
  }

  public long[] high() {
    return high;
  }

  public long[] low() {
    return low;
  }

  public BigInteger unscaled(int row) {
    return new BigInteger(ByteBuffer.allocate(16).putLong(high[row]).putLong(low[row]).array());
  }

  @Override
  public Int128Vector take(int[] rows, int count, boolean @Nullable [] taken, Scratch into) {
    return new Int128Vector(
        type,
        count,
        LongVector.gather(high, rows, count, into.child(0).longs(count)),
        LongVector.gather(low, rows, count, into.longs(count)),
        taken);
  }

  @Override
  Object nonNullValue(int row) {
    DecimalType decimal = (DecimalType) type;
    BigDecimal value =
        high[row] == low[row] >> 63
            ? BigDecimal.valueOf(low[row], decimal.scale())
            : new BigDecimal(unscaled(row), decimal.scale());
    return Decimal.apply(value, decimal.precision(), decimal.scale());
  }
}
