package dev.longbow.core.operator;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Adds ranks to rows that come sorted by group and then by order. */
public record RankStep(
    List<DataType> input, List<Integer> groups, List<Integer> order, List<TopN.Ranking> rankings)
    implements Step {

  @Override
  public List<DataType> output() {
    return Stream.concat(input.stream(), rankings.stream().map(each -> DataTypes.IntegerType))
        .toList();
  }

  @Override
  public ChunkStream open(ChunkStream rows, OperatorContext context) {
    BatchStream batches = Chunks.toHost(rows);
    Ranker ranker = new Ranker(this);
    return context.load(
        () -> {
          Batch batch = batches.next();
          return batch == null ? null : ranker.rank(batch);
        },
        output());
  }

  private static final class Ranker {
    private final RankStep step;
    private final Scratch scratch = new Scratch();

    /** The last row of the batch before, by column. */
    private final Map<Integer, VectorBuilder> previous = new HashMap<>();

    private int rowNumber;
    private int rank;
    private int denseRank;

    Ranker(RankStep step) {
      this.step = step;
    }

    Batch rank(Batch batch) {
      int rows = batch.rows();
      boolean[] newGroup = changes(batch, step.groups, scratch.child(0));
      boolean[] newPeers = changes(batch, step.order, scratch.child(1));
      int[] rowNumbers = scratch.child(0).ints(rows);
      int[] ranks = scratch.child(1).ints(rows);
      int[] denseRanks = scratch.child(2).ints(rows);
      for (int row = 0; row < rows; row++) {
        if (newGroup[row]) {
          rowNumber = 0;
          denseRank = 0;
        }
        rowNumber++;
        if (newPeers[row] || rowNumber == 1) {
          rank = rowNumber;
          denseRank++;
        }
        rowNumbers[row] = rowNumber;
        ranks[row] = rank;
        denseRanks[row] = denseRank;
      }
      Stream.concat(step.groups.stream(), step.order.stream()).forEach(key -> keepLast(batch, key));
      List<Vector> columns = new ArrayList<>();
      for (int i = 0; i < step.input.size(); i++) {
        columns.add(batch.column(i));
      }
      for (TopN.Ranking ranking : step.rankings) {
        int[] values =
            switch (ranking) {
              case ROW_NUMBER -> rowNumbers;
              case RANK -> ranks;
              case DENSE_RANK -> denseRanks;
            };
        columns.add(new IntVector(DataTypes.IntegerType, rows, values, null));
      }
      return Batch.of(rows, columns);
    }

    /** For each row, whether any of the keys differs from the row before. */
    private boolean[] changes(Batch batch, List<Integer> keys, Scratch into) {
      boolean[] changed = into.nulls(batch.rows());
      Arrays.fill(changed, 0, batch.rows(), false);
      for (int column : keys) {
        SortKey key = new SortKey(column, true, true);
        Vector values = batch.column(column);
        VectorBuilder before = previous.get(column);
        changed[0] |= before != null && RowOrder.compare(key, before.build(), 0, values, 0) != 0;
        for (int row = 1; row < batch.rows(); row++) {
          changed[row] = changed[row] || RowOrder.compare(key, values, row - 1, values, row) != 0;
        }
      }
      return changed;
    }

    private void keepLast(Batch batch, int column) {
      VectorBuilder last =
          previous.computeIfAbsent(column, i -> new VectorBuilder(step.input.get(i)));
      last.clear();
      last.append(batch.column(column), batch.rows() - 1, 1);
    }
  }
}
