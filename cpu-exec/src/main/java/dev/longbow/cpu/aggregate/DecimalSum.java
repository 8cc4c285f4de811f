package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Int128;
import dev.longbow.core.vector.Int128Vector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.LongVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DecimalType;

/**
 * Sums decimals exactly. A group's sum is {@code low + middle * 2^64 + top * 2^128} with each part
 * signed, so that most rows touch only {@code low} and nothing is ever lost to overflow.
 */
final class DecimalSum extends ValueAggregate {
  private final DecimalType type;
  private final int flagColumn;
  private long[] low = {};
  private long[] middle = {};
  private int[] top = {};
  private int[] overflowed = {};

  DecimalSum(AggregateCall call) {
    super(call);
    type = (DecimalType) call.outputs().get(0);
    flagColumn = call.arguments().get(1);
  }

  @Override
  void growState(int groups) {
    low = Arrays.copyOf(low, groups);
    middle = Arrays.copyOf(middle, groups);
    top = Arrays.copyOf(top, groups);
    overflowed = Arrays.copyOf(overflowed, groups);
  }

  @Override
  int bytesPerGroup() {
    return 2 * Long.BYTES + 2 * Integer.BYTES;
  }

  @Override
  public void add(GroupedRows rows, Scratch scratch) {
    super.add(rows, scratch);
    Vector column = rows.batch().column(flagColumn);
    if (column instanceof DictionaryVector constant
        && constant.dictionary().size() == 1
        && !constant.dictionary().getBoolean(0)) {
      return;
    }
    GroupedRows.Values flags = rows.values(flagColumn, scratch);
    int[] values = ((IntVector) flags.vector()).values();
    for (int i = 0; i < flags.vector().size(); i++) {
      if (values[i] != 0) {
        overflowed[flags.groups()[i]] = 1;
      }
    }
  }

  @Override
  void add(Vector vector, int[] groups, boolean grouped, Scratch scratch) {
    int count = vector.size();
    long[] values = Vectors.longs(vector, scratch);
    if (vector instanceof Int128Vector wide && !Int128.allFitLongs(wide)) {
      addWide(wide.high(), values, groups, count);
      return;
    }
    long[] totals = low;
    for (int i = 0; i < count; i++) {
      long total = totals[groups[i]];
      long sum = total + values[i];
      totals[groups[i]] = sum;
      if (((total ^ sum) & (values[i] ^ sum)) < 0) {
        carry(groups[i], sum < 0 ? 1 : -1);
      }
    }
  }

  /** The low words of such values overflow at random, so that is found without a branch. */
  private void addWide(long[] highs, long[] lows, int[] groups, int count) {
    long[] totals = low;
    for (int i = 0; i < count; i++) {
      long total = totals[groups[i]];
      long sum = total + lows[i];
      totals[groups[i]] = sum;
      long overflow = (((total ^ sum) & (lows[i] ^ sum)) >> 63) & ((lows[i] >> 63) | 1);
      // The high word of 38 digits has room for both.
      carry(groups[i], highs[i] + (lows[i] >>> 63) + overflow);
    }
  }

  private void carry(int group, long amount) {
    long sum = middle[group] + amount;
    if (((middle[group] ^ sum) & (amount ^ sum)) < 0) {
      top[group] += sum < 0 ? 1 : -1;
    }
    middle[group] = sum;
  }

  @Override
  public List<Vector> results(int groups) {
    Int128 sum = new Int128();
    for (int group = 0; group < groups; group++) {
      carry(group, low[group] >> 63);
      sum.set(middle[group], low[group]);
      if (overflowed[group] != 0 || top[group] != 0 || !sum.fits(type.precision())) {
        overflowed[group] = 1;
        emptyGroups()[group] = true;
      }
    }
    Vector sums =
        Storage.of(type) == Storage.LONG
            ? new LongVector(type, groups, low, nulls(groups))
            : new Int128Vector(type, groups, middle, low, nulls(groups));
    return List.of(sums, Vectors.ofFlags(overflowed, groups));
  }
}
