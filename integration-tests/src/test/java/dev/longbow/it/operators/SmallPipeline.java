package dev.longbow.it.operators;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.AggregateCall.Kind;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.TopN;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.operator.AggregateStep;
import dev.longbow.core.operator.Chunks;
import dev.longbow.core.operator.FilterStep;
import dev.longbow.core.operator.JoinSpec;
import dev.longbow.core.operator.JoinSpec.Keep;
import dev.longbow.core.operator.OperatorContext;
import dev.longbow.core.operator.PartitionedJoinStep;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.RankStep;
import dev.longbow.core.operator.SharedJoinStep;
import dev.longbow.core.operator.SortStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.operator.TopNStep;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.SortKey;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/** Chains of steps over rows of a nullable key, the row's number, a text and a flag. */
enum SmallPipeline {
  FILTER_AND_SORT,
  DEFERRED_ERROR,
  AGGREGATE,
  PARTIAL_AGGREGATE,
  GLOBAL_AGGREGATE,
  TOP_N,
  BROADCAST_OUTER,
  BROADCAST_SEMI_AND_AGGREGATE,
  SHUFFLED_FULL,
  SHUFFLED_BUILD_ANTI,
  SHUFFLED_SKEWED;

  static final int BATCH_ROWS = 400;
  private static final int BATCHES = 4;
  private static final List<DataType> TYPES =
      List.of(IntegerType, IntegerType, StringType, BooleanType);
  private static final List<Integer> KEY = List.of(0);
  private static final List<SortKey> BY_KEY = List.of(new SortKey(0, true, true));
  private static final Expr NUMBER = new Expr.Column(1, IntegerType);

  /** The rows as text: in their order if the pipeline keeps one, else sorted. Inside a task. */
  List<String> run(Backend backend, long memoryLimit) {
    List<String> rows = new ArrayList<>();
    try (OperatorContext context =
        new OperatorContext(backend, TaskContext.get(), memoryLimit, () -> 0)) {
      ChunkStream chunks = context.load(input(1, 1000), TYPES);
      for (Step step : steps()) {
        chunks = step.open(chunks, context);
      }
      BatchStream output = Chunks.toHost(chunks);
      for (Batch batch = output.next(); batch != null; batch = output.next()) {
        List<Vector> columns =
            IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
        for (int row = 0; row < batch.rows(); row++) {
          StringBuilder text = new StringBuilder();
          for (Vector column : columns) {
            text.append(column.value(row)).append(' ');
          }
          rows.add(text.toString());
        }
      }
    }
    return Set.of(FILTER_AND_SORT, DEFERRED_ERROR, TOP_N).contains(this)
        ? rows
        : rows.stream().sorted().toList();
  }

  private List<Step> steps() {
    return switch (this) {
      case FILTER_AND_SORT ->
          List.of(
              new FilterStep(TYPES, new Expr.Column(3, BooleanType)), new SortStep(TYPES, BY_KEY));
      case DEFERRED_ERROR -> {
        // The first row divides by zero, and is dropped before anything reads the result.
        Expr remainder =
            new Expr.Call(
                Builtin.REMAINDER,
                List.of(integer(1000), NUMBER),
                IntegerType,
                () -> row -> row.getInt(0) % row.getInt(1),
                true);
        ProjectStep project = ProjectStep.of(List.of(remainder, NUMBER));
        yield List.of(project, new FilterStep(project.output(), less(integer(0), NUMBER)));
      }
      case AGGREGATE -> List.of(aggregate(KEY));
      case GLOBAL_AGGREGATE -> List.of(aggregate(List.of()));
      case PARTIAL_AGGREGATE -> {
        AggregateStep partial =
            new AggregateStep(
                TYPES,
                KEY,
                List.of(call(Kind.MAX, List.of(1), IntegerType)),
                List.of(new Expr.Column(0, IntegerType), NUMBER));
        yield List.of(partial, partial.merge());
      }
      case TOP_N -> {
        List<SortKey> byText = List.of(new SortKey(2, false, false));
        RankStep rank = new RankStep(TYPES, List.of(3), List.of(2), List.of(TopN.Ranking.RANK));
        yield List.of(
            new TopNStep(TYPES, new TopN(List.of(3), byText, TopN.Ranking.RANK, 150)),
            new SortStep(
                TYPES,
                List.of(new SortKey(3, true, true), byText.get(0), new SortKey(1, true, true))),
            rank,
            new FilterStep(rank.output(), less(new Expr.Column(4, IntegerType), integer(151))));
      }
      case BROADCAST_OUTER -> List.of(broadcast(join(Keep.UNMATCHED, Keep.NONE, true)));
      case BROADCAST_SEMI_AND_AGGREGATE ->
          List.of(broadcast(join(Keep.MATCHED, Keep.NONE, false)), aggregate(List.of(2)));
      case SHUFFLED_FULL -> List.of(shuffled(join(Keep.UNMATCHED, Keep.UNMATCHED, true), 1000));
      case SHUFFLED_BUILD_ANTI -> List.of(shuffled(join(Keep.NONE, Keep.UNMATCHED, false), 1000));
      case SHUFFLED_SKEWED -> List.of(shuffled(join(Keep.UNMATCHED, Keep.UNMATCHED, true), 1));
    };
  }

  private static Expr integer(int value) {
    return new Expr.Literal(value, IntegerType);
  }

  private static Expr less(Expr left, Expr right) {
    return new Expr.Compare(Expr.Comparison.LESS, left, right);
  }

  private static AggregateCall call(Kind kind, List<Integer> arguments, DataType... outputs) {
    return new AggregateCall(kind, arguments, List.of(outputs), null);
  }

  private static Step aggregate(List<Integer> keys) {
    return new AggregateStep(
        TYPES,
        keys,
        List.of(
            call(Kind.COUNT, List.of(), LongType),
            call(Kind.SUM, List.of(1), LongType),
            call(Kind.MIN, List.of(2), StringType),
            call(Kind.FIRST, List.of(1, 3), IntegerType, BooleanType),
            call(Kind.LAST, List.of(1, 3), IntegerType, BooleanType),
            call(Kind.MAX_BY, List.of(1, 2), IntegerType, StringType)),
        null);
  }

  private static JoinSpec join(Keep probe, Keep build, boolean emitsPairs) {
    return new JoinSpec(
        new JoinSpec.Side(TYPES, KEY, probe),
        new JoinSpec.Side(TYPES, KEY, build),
        less(NUMBER, new Expr.Column(TYPES.size() + 1, IntegerType)),
        emitsPairs);
  }

  private static Step broadcast(JoinSpec spec) {
    return new SharedJoinStep(spec, UUID.randomUUID().toString(), () -> input(2, 1000));
  }

  private static Step shuffled(JoinSpec spec, int distinctKeys) {
    return new PartitionedJoinStep(spec, TYPES, List.of(), input(2, distinctKeys));
  }

  private static BatchStream input(long seed, int distinctKeys) {
    Random random = new Random(seed);
    List<Batch> batches = new ArrayList<>();
    for (int batch = 0; batch < BATCHES; batch++) {
      List<VectorBuilder> columns = TYPES.stream().map(VectorBuilder::new).toList();
      for (int row = 0; row < BATCH_ROWS; row++) {
        columns.get(0).appendValue(random.nextInt(20) == 0 ? null : random.nextInt(distinctKeys));
        columns.get(1).appendValue(batch * BATCH_ROWS + row);
        columns.get(2).appendValue(UTF8String.fromString("t" + random.nextInt(300)));
        columns.get(3).appendValue(random.nextInt(4) > 0);
      }
      batches.add(Batch.of(BATCH_ROWS, columns.stream().map(VectorBuilder::build).toList()));
    }
    return BatchStream.of(batches);
  }
}
