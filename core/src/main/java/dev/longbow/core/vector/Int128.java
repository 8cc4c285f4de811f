package dev.longbow.core.vector;

import java.math.BigInteger;
import org.apache.spark.sql.types.DecimalType;

/** A signed 128-bit register. A step that returns false has overflowed, and left any value. */
public final class Int128 {
  public static final int LONG_DIGITS = 18;

  private static final long[] POWERS_HIGH = new long[DecimalType.MAX_PRECISION() + 1];
  private static final long[] POWERS_LOW = new long[POWERS_HIGH.length];

  static {
    for (int digits = 0; digits < POWERS_HIGH.length; digits++) {
      BigInteger power = BigInteger.TEN.pow(digits);
      POWERS_HIGH[digits] = power.shiftRight(Long.SIZE).longValue();
      POWERS_LOW[digits] = power.longValue();
    }
  }

  private long high;
  private long low;

  /** Ten to a power of at most {@link #LONG_DIGITS}. */
  public static long powerOfTen(int digits) {
    return POWERS_LOW[digits];
  }

  /** Whether the low words alone hold every value, null rows included. */
  public static boolean allFitLongs(Int128Vector vector) {
    long[] highs = vector.high();
    long[] lows = vector.low();
    int count = vector.size();
    long excess = 0;
    for (int i = 0; i < count; i++) {
      excess |= highs[i] ^ (lows[i] >> 63);
    }
    return excess == 0;
  }

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  public void set(long highWord, long lowWord) {
    high = highWord;
    low = lowWord;
  }

  /** Loads one row of a flat vector of integers or decimals. */
  public void load(Vector vector, int row) {
    if (vector instanceof Int128Vector wide) {
      set(wide.high()[row], wide.low()[row]);
    } else {
      long value = vector instanceof IntVector ints ? ints.values()[row] : vector.getLong(row);
      set(value >> 63, value);
    }
  }

  /** Whether the value and its negation both fit a long. */
  public boolean isLong() {
    return high == low >> 63 && low != Long.MIN_VALUE;
  }

  /** Whether the value has at most so many digits. */
  public boolean fits(int digits) {
    long sign = high >> 63;
    long sizeLow = (low ^ sign) - sign;
    long sizeHigh = (high ^ sign) + (sign & isZero(low));
    return sizeHigh == POWERS_HIGH[digits]
        ? Long.compareUnsigned(sizeLow, POWERS_LOW[digits]) < 0
        : Long.compareUnsigned(sizeHigh, POWERS_HIGH[digits]) < 0;
  }

  private static long isZero(long word) {
    return (long) Long.numberOfLeadingZeros(word) >>> 6;
  }

  public void negate() {
    negateIf(-1);
  }

  /** Takes all ones or zero. Signs come in no order, so a branch would be mispredicted. */
  private void negateIf(long mask) {
    set((high ^ mask) + (mask & isZero(low)), (low ^ mask) - mask);
  }

  public boolean add(Int128 other) {
    long sumLow = low + other.low;
    long sumHigh = high + other.high + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
    boolean overflowed = ((high ^ sumHigh) & (other.high ^ sumHigh)) < 0;
    set(sumHigh, sumLow);
    return !overflowed;
  }

  public boolean multiply(long factor) {
    // Read as signed, the low word is 2^64 less where its top bit is set.
    long upper = high + (low >>> 63);
    long middle = upper * factor;
    long carried = Math.multiplyHigh(low, factor);
    long sum = middle + carried;
    boolean exact =
        upper >= high
            && Math.multiplyHigh(upper, factor) == middle >> 63
            && ((middle ^ sum) & (carried ^ sum)) >= 0;
    set(sum, low * factor);
    return exact;
  }

  /** Multiplies by a power of ten, rounding half up if the power is negative. */
  public boolean rescale(int digits) {
    if (digits < 0) {
      if (digits < -LONG_DIGITS) {
        return false;
      }
      divide(powerOfTen(-digits));
    }
    for (int left = digits; left > 0; left -= LONG_DIGITS) {
      if (!multiply(powerOfTen(Math.min(left, LONG_DIGITS)))) {
        return false;
      }
    }
    return true;
  }

  /** Divides, rounding half up, by a long that is neither zero nor the least. */
  public void divide(long divisor) {
    long negative = (high ^ divisor) >> 63;
    negateIf(high >> 63);
    long size = Math.abs(divisor);
    long upper = high == 0 ? 0 : Long.divideUnsigned(high, size);
    long quotient = divideWords(high - upper * size, low, size);
    long remainder = low - quotient * size;
    long roundsUp = ~(remainder - (size - remainder)) >>> 63;
    set(upper + (roundsUp & isZero(~quotient)), quotient + roundsUp);
    negateIf(negative);
  }

  /**
   * Long division of two unsigned words, the upper less than the divisor, by as many bits as fit.
   */
  private static long divideWords(long upper, long lower, long divisor) {
    if (upper == 0) {
      return Long.divideUnsigned(lower, divisor);
    }
    int step = Long.numberOfLeadingZeros(divisor);
    long quotient = 0;
    long remainder = upper;
    for (int done = 0; done < Long.SIZE; done += step) {
      int bits = Math.min(step, Long.SIZE - done);
      long part = remainder << bits | lower << done >>> (Long.SIZE - bits);
      long digit = Long.divideUnsigned(part, divisor);
      quotient = quotient << bits | digit;
      remainder = part - digit * divisor;
    }
    return quotient;
  }
}
