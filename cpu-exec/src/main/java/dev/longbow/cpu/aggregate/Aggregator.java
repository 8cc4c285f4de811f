package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.keys.Groups;
import dev.longbow.cpu.view.Rows;
import dev.longbow.cpu.view.StoredChunks;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** Numbers each row's group, and hands the numbers to each aggregate in turn. */
public final class Aggregator implements Accumulator {
  private final Groups groups;
  private final boolean grouped;
  private final List<Aggregate> aggregates;
  private final Scratch scratch = new Scratch();
  private int capacity;

  public Aggregator(List<DataType> types, List<Integer> keys, List<AggregateCall> calls) {
    groups = new Groups(types, keys);
    grouped = !keys.isEmpty();
    aggregates = calls.stream().map(Aggregator::aggregate).toList();
    reserve(groups.size());
  }

  private static Aggregate aggregate(AggregateCall call) {
    Storage storage = Storage.of(call.outputs().get(0));
    return switch (call.kind()) {
      case COUNT -> new Count(call);
      case SUM -> storage == Storage.DOUBLE ? new DoubleSum(call) : new LongSum(call);
      case DECIMAL_SUM -> new DecimalSum(call);
      case MIN, MAX ->
          storage == Storage.INT || storage == Storage.LONG
              ? new IntegerExtreme(call)
              : new ChosenRow(call);
      case BIT_AND, BIT_OR, BIT_XOR -> new Bitwise(call);
      case FIRST, LAST, MIN_BY, MAX_BY -> new ChosenRow(call);
      case MOMENTS -> new Moments(call);
    };
  }

  private void reserve(int count) {
    if (count > capacity) {
      capacity = Rows.grown(capacity, count);
      aggregates.forEach(aggregate -> aggregate.grow(capacity));
    }
  }

  @Override
  public void expect(double times) {
    groups.expect(times);
    reserve((int) (groups.size() * times));
  }

  @Override
  public void add(Chunk input) {
    Batch batch = input.toHost();
    if (batch.rows() == 0) {
      return;
    }
    int[] numbers = groups.number(batch);
    reserve(groups.size());
    GroupedRows rows = new GroupedRows(batch, numbers, grouped, groups.size());
    for (Aggregate aggregate : aggregates) {
      aggregate.add(rows, scratch);
    }
  }

  @Override
  public long sizeInBytes() {
    long total = groups.sizeInBytes();
    for (Aggregate aggregate : aggregates) {
      total += aggregate.sizeInBytes();
    }
    return total;
  }

  @Override
  public long rows() {
    return groups.size();
  }

  @Override
  public ChunkStream drain() {
    List<Vector> columns = new ArrayList<>(groups.keys());
    aggregates.forEach(aggregate -> columns.addAll(aggregate.results(groups.size())));
    return new StoredChunks(columns, groups.size());
  }
}
