package dev.longbow.core.backend;

import dev.longbow.core.vector.SortKey;
import java.io.Serializable;
import java.util.List;

/** The best {@code limit} rows of each group. With no group columns, all rows are one group. */
public record TopN(List<Integer> groups, List<SortKey> order, Ranking ranking, int limit)
    implements Serializable {
  /** How ties count. Among tied rows, {@code ROW_NUMBER} prefers those that came first. */
  public enum Ranking {
    ROW_NUMBER,
    RANK,
    DENSE_RANK
  }
}
