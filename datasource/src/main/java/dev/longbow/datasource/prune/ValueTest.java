package dev.longbow.datasource.prune;

import dev.longbow.core.expr.Expr.Comparison;
import dev.longbow.core.expr.Expr.Position;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A test of one value that is not null, judged for all the values within bounds at once. */
sealed interface ValueTest {
  /**
   * Which of {@link Pruning#TRUE} and {@link Pruning#FALSE} can come out.
   *
   * @param min null if there is no bound below
   * @param max null if there is no bound above
   * @param mayHold false for values that are certainly not there
   */
  int outcomes(@Nullable Object min, @Nullable Object max, Predicate<Object> mayHold);

  private static int possible(boolean passes, boolean fails) {
    return (passes ? Pruning.TRUE : 0) | (fails ? Pruning.FALSE : 0);
  }

  /** Any comparison with a literal but equality. */
  record Ordered(Comparison comparison, Object literal) implements ValueTest {
    @Override
    public int outcomes(@Nullable Object min, @Nullable Object max, Predicate<Object> mayHold) {
      boolean least = passes(min == null ? -1 : Values.compare(min, literal));
      boolean greatest = passes(max == null ? 1 : Values.compare(max, literal));
      return possible(least || greatest, !least || !greatest);
    }

    private boolean passes(int order) {
      return switch (comparison) {
        case LESS -> order < 0;
        case LESS_OR_EQUAL -> order <= 0;
        case GREATER -> order > 0;
        default -> order >= 0;
      };
    }
  }

  /** Equality with one of some values, which are sorted. */
  record OneOf(Object[] sorted) implements ValueTest {
    static OneOf of(List<Object> values) {
      Object[] sorted = values.toArray();
      Arrays.sort(sorted, Values::compare);
      return new OneOf(sorted);
    }

    @Override
    public int outcomes(@Nullable Object min, @Nullable Object max, Predicate<Object> mayHold) {
      int found = min == null ? -1 : Arrays.binarySearch(sorted, min, Values::compare);
      if (found >= 0 && min != null && max != null && Values.compare(min, max) == 0) {
        return Pruning.TRUE;
      }
      for (int i = found >= 0 ? found : -found - 1; i < sorted.length; i++) {
        if (max != null && Values.compare(sorted[i], max) > 0) {
          break;
        }
        if (Values.hasManyForms(sorted[i]) || mayHold.test(sorted[i])) {
          return possible(true, true);
        }
      }
      return Pruning.FALSE;
    }
  }

  /** A string that holds certain bytes. */
  record Holds(UTF8String part, Position position) implements ValueTest {
    @Override
    public int outcomes(@Nullable Object min, @Nullable Object max, Predicate<Object> mayHold) {
      if (position == Position.START) {
        boolean least = min != null && ((UTF8String) min).startsWith(part);
        boolean greatest = max != null && ((UTF8String) max).startsWith(part);
        boolean reached = max == null || Values.compare(max, part) >= 0;
        boolean passed = min != null && !least && Values.compare(min, part) > 0;
        return possible(reached && !passed, !least || !greatest);
      }
      if (min instanceof UTF8String only && only.equals(max)) {
        boolean holds = position == Position.END ? only.endsWith(part) : only.contains(part);
        return possible(holds, !holds);
      }
      return possible(true, true);
    }
  }
}
