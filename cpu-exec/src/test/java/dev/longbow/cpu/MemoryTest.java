package dev.longbow.cpu;

import static dev.longbow.cpu.Table.CPU;
import static dev.longbow.cpu.Table.LONG;
import static dev.longbow.cpu.Table.STRING;
import static dev.longbow.cpu.Table.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.vector.SortKey;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SizeEstimator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spilling goes by what kernels say they hold, so that must cover what they really do. */
class MemoryTest {
  private static final int SIZE = 200_000;

  /** The buffers for one chunk, which kernels do not count. */
  private static final long SCRATCH_BYTES = 1 << 20;

  private static final Table TABLE =
      new Table(
          column(LONG, SIZE, row -> row * 0x9E3779B97F4A7C15L),
          column(STRING, SIZE, row -> "a distinct string " + row),
          column(STRING, SIZE, row -> row % 9 == 0 ? null : "one of few " + row % 100),
          Table.rowNumbers(SIZE));

  private static void check(Accumulator kernel, Supplier<Object> result) {
    TABLE.feed(kernel::add);
    long claimed = kernel.sizeInBytes();
    Object[] everything = {kernel, result.get()};
    long measured = SizeEstimator.estimate(everything) - SizeEstimator.estimate(TABLE.types());
    assertThat(claimed).isBetween(measured - SCRATCH_BYTES, 2 * measured);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void kernelsCountWhatTheyHoldAndWhatDrainingNeeds(int key) {
    List<DataType> types = TABLE.types();
    List<SortKey> order = List.of(new SortKey(key, true, true));
    List<AggregateCall> calls =
        List.of(
            new AggregateCall(AggregateCall.Kind.SUM, List.of(3), List.of(LONG), null),
            new AggregateCall(AggregateCall.Kind.MAX, List.of(1), List.of(STRING), null));
    for (Accumulator kernel :
        List.of(
            CPU.sorter(types, order),
            CPU.aggregator(types, List.of(key, 2), calls),
            CPU.topN(types, new TopN(List.of(key), order, TopN.Ranking.RANK, 3)))) {
      check(kernel, kernel::drain);
    }
    JoinTable.Builder builder = CPU.joinTable(types, List.of(key));
    check(builder, builder::finish);
  }
}
