package dev.longbow.cpu.join;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.expr.Matches;
import dev.longbow.cpu.expr.RowFilter;
import dev.longbow.cpu.keys.KeyLookup;
import dev.longbow.cpu.view.Gathered;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.Selection;
import dev.longbow.cpu.view.SideBySide;
import dev.longbow.cpu.view.StoredChunks;
import dev.longbow.cpu.view.Vectors;
import dev.longbow.cpu.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One task's probing of a {@link BuildTable}. */
final class TableProber implements JoinTable.Prober {
  private final BuildTable table;
  private final List<Integer> keys;
  private final @Nullable RowFilter condition;
  private final boolean conditionCanFail;
  private final int @Nullable [] marks;
  private final KeyLookup.Finder finder;
  private final Candidates candidates;
  private final Scratch hitScratch = new Scratch();
  private final Scratch numberScratch = new Scratch();
  private final Scratch resultScratch = new Scratch();
  private final Scratch probeScratch = new Scratch();
  private final Scratch buildScratch = new Scratch();
  private final Scratch pairScratch = new Scratch();

  TableProber(
      BuildTable table,
      List<DataType> types,
      List<Integer> keys,
      @Nullable Expr condition,
      boolean marksBuildRows) {
    this.table = table;
    this.keys = keys;
    this.condition = condition == null ? null : new RowFilter(condition);
    conditionCanFail = condition != null && condition.canFail();
    marks = marksBuildRows ? new int[(int) table.rows()] : null;
    finder = table.lookup().finder();
    candidates = new Candidates(table, types);
  }

  /** Lists the probe rows whose key the table has, and returns how many there are. */
  private int findHits(Batch probe, int[] hits) {
    if (probe.rows() == 0) {
      return 0;
    }
    Vector[] columns = new Vector[keys.size()];
    Arrays.setAll(columns, i -> probe.column(keys.get(i)));
    int count = finder.find(columns, probe.rows(), hits);
    return Rows.without(Vectors.anyNull(columns, probe.rows(), hitScratch), hits, count);
  }

  @Override
  public ChunkStream pairs(Chunk chunk, boolean keepUnmatched) {
    Batch probe = chunk.toHost();
    int[] hits = hitScratch.ints(probe.rows());
    int count = findHits(probe, hits);
    boolean oneChunk =
        table.hasUniqueKeys() && table.widths().isNarrow() && count <= 2 * Rows.PER_CHUNK;
    if (oneChunk
        && marks == null
        && (!keepUnmatched || (count == probe.rows() && condition == null))) {
      Chunk pairs =
          new SideBySide(
              Selection.narrow(probe, hits, count, probeScratch),
              new UniqueMatches(table, finder, hits, count, buildScratch),
              pairScratch);
      Chunk matches = condition == null ? pairs : condition.apply(pairs);
      Iterator<Chunk> only = (matches.rows() == 0 ? List.<Chunk>of() : List.of(matches)).iterator();
      return () -> only.hasNext() ? only.next() : null;
    }
    int[] numbers = finder.numbers(hits, count, numberScratch.ints(count));
    candidates.start(probe, hits, numbers, count, 0, Integer.MAX_VALUE);
    return keepUnmatched ? new OuterPairs(probe) : () -> nextInnerPairs(probe);
  }

  private @Nullable Chunk nextInnerPairs(Batch probe) {
    while (candidates.hasNext()) {
      int count = nextMatches(probe);
      if (count > 0) {
        return view(probe, candidates.probeRows(), candidates.buildRows(), count, null);
      }
    }
    return null;
  }

  /** Takes the next candidates, keeps in place those that pass, and marks their build rows. */
  private int nextMatches(Batch probe) {
    int count = candidates.next();
    int[] probeRows = candidates.probeRows();
    int[] buildRows = candidates.buildRows();
    if (condition != null) {
      Matches passed = condition.select(view(probe, probeRows, buildRows, count, null));
      count = passed.count();
      Rows.gather(probeRows, passed.rows(), count, probeRows);
      Rows.gather(buildRows, passed.rows(), count, buildRows);
    }
    for (int i = 0; marks != null && i < count; i++) {
      marks[buildRows[i]] = 1;
    }
    return count;
  }

  private View view(
      Batch probe, int[] probeRows, int[] buildRows, int count, boolean @Nullable [] unmatched) {
    return new SideBySide(
        new Selection(probe, probeRows, count, probeScratch),
        new Gathered(table.columns(), buildRows, count, unmatched, buildScratch),
        pairScratch);
  }

  /** The matches, with each unmatched probe row in its place among them. */
  private final class OuterPairs implements ChunkStream {
    private final Batch probe;
    private int matches;
    private int nextMatch;
    private int nextRow;

    OuterPairs(Batch probe) {
      this.probe = probe;
    }

    @Override
    public @Nullable Chunk next() {
      while (nextMatch == matches && candidates.hasNext()) {
        matches = nextMatches(probe);
        nextMatch = 0;
      }
      int room = 2 * Rows.PER_CHUNK;
      int[] probeRows = resultScratch.ints(room);
      int[] buildRows = resultScratch.child(0).ints(room);
      boolean[] unmatched = resultScratch.nulls(room);
      int settled = candidates.pendingRow(probe.rows());
      int count = 0;
      for (; count < room && (nextMatch < matches || nextRow < settled); count++) {
        boolean matched = nextMatch < matches && candidates.probeRows()[nextMatch] <= nextRow;
        probeRows[count] = matched ? candidates.probeRows()[nextMatch] : nextRow;
        buildRows[count] = matched ? candidates.buildRows()[nextMatch++] : 0;
        unmatched[count] = !matched;
        nextRow = probeRows[count] + 1;
      }
      return count == 0 ? null : view(probe, probeRows, buildRows, count, unmatched);
    }
  }

  @Override
  public Chunk matching(Chunk chunk) {
    Batch probe = chunk.toHost();
    int[] hits = hitScratch.ints(probe.rows());
    int count = findHits(probe, hits);
    if (condition != null || marks != null) {
      count = Rows.ofFlags(flagMatches(probe, hits, count), probe.rows(), hits);
    }
    return count == probe.rows() ? chunk : new Selection(probe, hits, count, probeScratch);
  }

  @Override
  public Chunk flag(Chunk chunk) {
    Batch probe = chunk.toHost();
    int[] hits = hitScratch.ints(probe.rows());
    int[] flags = flagMatches(probe, hits, findHits(probe, hits));
    Batch column = Batch.of(probe.rows(), List.of(Vectors.ofFlags(flags, probe.rows())));
    return new SideBySide(probe, column, pairScratch);
  }

  /** One for each probe row that has a match, else zero. Overwrites {@code hits}. */
  private int[] flagMatches(Batch probe, int[] hits, int count) {
    int[] flags = resultScratch.ints(probe.rows());
    Rows.toFlags(hits, condition == null ? count : 0, probe.rows(), flags);
    if (condition != null) {
      flagByCondition(probe, hits, count, flags);
    } else if (marks != null) {
      markKeys(finder.numbers(hits, count, hits), count, marks);
    }
    return flags;
  }

  private void markKeys(int[] numbers, int count, int[] marked) {
    RowLists lists = table.lists();
    for (int i = 0; i < count; i++) {
      int end = lists.start(numbers[i] + 1);
      for (int at = lists.start(numbers[i]); at < end && marked[lists.row(at)] == 0; at++) {
        marked[lists.row(at)] = 1;
      }
    }
  }

  /**
   * Tries each key's rows in rounds, so that a probe row stops soon after its first match; or right
   * at it, as in Spark, if the condition could fail on a later one.
   */
  private void flagByCondition(Batch probe, int[] hits, int hitCount, int[] flags) {
    int[] numbers = finder.numbers(hits, hitCount, numberScratch.ints(hitCount));
    RowLists lists = table.lists();
    long tried = 0;
    for (int count = hitCount; count > 0; ) {
      long wanted = conditionCanFail ? 1 : 3 * tried + 1;
      int round = marks != null ? Integer.MAX_VALUE : (int) Math.min(Integer.MAX_VALUE, wanted);
      candidates.start(probe, hits, numbers, count, (int) tried, round);
      while (candidates.hasNext()) {
        int matches = nextMatches(probe);
        for (int i = 0; i < matches; i++) {
          flags[candidates.probeRows()[i]] = 1;
        }
      }
      tried += round;
      int left = 0;
      for (int i = 0; i < count; i++) {
        if (flags[hits[i]] == 0 && lists.start(numbers[i] + 1) - lists.start(numbers[i]) > tried) {
          hits[left] = hits[i];
          numbers[left++] = numbers[i];
        }
      }
      count = left;
    }
  }

  @Override
  public ChunkStream flaggedBuildRows() {
    int[] flags = Objects.requireNonNull(marks, "This prober does not mark build rows");
    List<Vector> columns = new ArrayList<>(table.columns());
    columns.add(Vectors.ofFlags(flags, flags.length));
    return new StoredChunks(columns, flags.length);
  }
}
