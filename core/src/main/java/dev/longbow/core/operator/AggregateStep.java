package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.memory.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows. The output is the keys, then each call's outputs.
 *
 * @param unreduced for a partial aggregate, whose groups may repeat: one input row as an output row
 */
public record AggregateStep(
    List<DataType> input,
    List<Integer> keys,
    List<AggregateCall> calls,
    @Nullable List<Expr> unreduced)
    implements Step {

  /** Sixteen to this power is more partitions than any task needs. */
  private static final int MAX_DEPTH = 5;

  @Override
  public List<DataType> output() {
    return Stream.concat(
            keys.stream().map(input::get), calls.stream().flatMap(call -> call.outputs().stream()))
        .toList();
  }

  @Override
  public boolean runsOn(Backend backend) {
    return calls.stream().allMatch(call -> backend.supports(call, input))
        && merge().calls.stream().allMatch(call -> backend.supports(call, output()))
        && (unreduced == null || unreduced.stream().allMatch(backend::supports));
  }

  @Override
  public ChunkStream open(ChunkStream rows, OperatorContext context) {
    List<Expr> asOutput = unreduced;
    if (asOutput == null || keys.isEmpty()) {
      return Chunks.lazy(() -> exact(rows, context, 0));
    }
    return PartialReduction.run(
        new Feed(rows),
        context,
        () -> kernel(context),
        /* rowPerGroup= */ true,
        rest -> ProjectStep.of(asOutput).open(rest, context));
  }

  private Accumulator kernel(OperatorContext context) {
    return context.backend().aggregator(input, keys, calls);
  }

  private ChunkStream exact(ChunkStream rows, OperatorContext context, int depth) {
    Reservation memory = context.reserve();
    AggregateStep merge = merge();
    SpillPartitions spilled = null;
    Accumulator kernel = context.own(kernel(context));
    Feed feed = new Feed(rows, context.forecast());
    while (!feed.fill(kernel, memory)) {
      // Without keys, each of the spill files would yield a row.
      if (!keys.isEmpty() && kernel.rows() > 1 && depth < MAX_DEPTH) {
        if (spilled == null) {
          spilled = new SpillPartitions(context, output(), merge.keys, depth);
        }
        spilled.write(context.drain(kernel));
        kernel = context.own(kernel(context));
      }
    }
    if (spilled == null) {
      return context.releasing(context.drain(kernel), memory);
    }
    spilled.write(context.drain(kernel));
    context.release(memory);
    return Chunks.forEach(
        spilled.finish(),
        file ->
            context.releasing(
                merge.exact(context.load(file.read(), output()), context, depth + 1), file));
  }

  /** The aggregate that combines this one's output rows. */
  public AggregateStep merge() {
    List<AggregateCall> merging = new ArrayList<>();
    int column = keys.size();
    for (AggregateCall call : calls) {
      int end = column + call.outputs().size();
      merging.add(
          new AggregateCall(
              call.kind() == AggregateCall.Kind.COUNT ? AggregateCall.Kind.SUM : call.kind(),
              IntStream.range(column, end).boxed().toList(),
              call.outputs(),
              call.overflow()));
      column = end;
    }
    return new AggregateStep(
        output(), IntStream.range(0, keys.size()).boxed().toList(), merging, null);
  }
}
