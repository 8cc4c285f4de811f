package dev.longbow.datasource.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.Expr.Comparison;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.ColumnBounds.Trust;
import dev.longbow.datasource.prune.Pruning.Verdict;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class PruningTest {
  private static final Expr.Column X = new Expr.Column(0, DataTypes.DoubleType);

  private static Expr compare(Comparison comparison, double value) {
    return new Expr.Compare(comparison, X, new Expr.Literal(value, DataTypes.DoubleType));
  }

  private static Verdict judge(Expr filter, long nulls, boolean nan, Trust trust) {
    return new Pruning(List.of(filter)).judge(c -> new ColumnBounds(0.0, 5.0, nulls, nan, trust));
  }

  @Test
  void nanLiesAboveTheBounds() {
    Expr above = compare(Comparison.GREATER, 9);
    assertThat(judge(above, 0, false, Trust.EXACT)).isEqualTo(Verdict.NONE);
    assertThat(judge(above, 0, true, Trust.EXACT)).isEqualTo(Verdict.PERHAPS);
    assertThat(judge(compare(Comparison.EQUAL, 9), 0, true, Trust.EXACT)).isEqualTo(Verdict.NONE);
  }

  @Test
  void bothZerosAreOne() {
    assertThat(judge(compare(Comparison.EQUAL, -0.0), 0, false, Trust.EXACT))
        .isEqualTo(Verdict.PERHAPS);
    assertThat(judge(compare(Comparison.GREATER, -0.0), 0, false, Trust.EXACT))
        .isEqualTo(Verdict.PERHAPS);
  }

  @Test
  void onlyTrustedBoundsWithoutNullsProveAll() {
    Expr below = compare(Comparison.LESS, 9);
    assertThat(judge(below, 0, false, Trust.ENCLOSING)).isEqualTo(Verdict.ALL);
    assertThat(judge(below, 0, false, Trust.SKIP_ONLY)).isEqualTo(Verdict.PERHAPS);
    assertThat(judge(below, 1, false, Trust.EXACT)).isEqualTo(Verdict.PERHAPS);
    assertThat(judge(below, -1, false, Trust.EXACT)).isEqualTo(Verdict.PERHAPS);
    assertThat(judge(new Expr.Not(below), 1, false, Trust.SKIP_ONLY)).isEqualTo(Verdict.NONE);
  }
}
