package dev.longbow.it.operators;

import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendFullException;
import dev.longbow.core.backend.BackendProvider;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.operator.AggregateStep;
import dev.longbow.core.operator.Chunks;
import dev.longbow.core.operator.JoinSpec;
import dev.longbow.core.operator.JoinSpec.Keep;
import dev.longbow.core.operator.OperatorContext;
import dev.longbow.core.operator.PartitionedJoinStep;
import dev.longbow.core.operator.SortStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.SortKey;
import dev.longbow.it.Sessions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Operators give the same rows on a back end that runs out of memory before the budget does. */
class AllocationFailureTest {
  private static final List<DataType> TYPES = List.of(IntegerType, IntegerType);
  private static final int ROWS = 6000;
  private static final int BATCH_ROWS = 1000;

  static Stream<String> operators() {
    return Stream.of("sort", "aggregate", "join");
  }

  @ParameterizedTest
  @MethodSource("operators")
  void aFullKernelIsDrainedAndALargeChunkIsSplit(String operator) {
    List<String> expected = run(operator, Integer.MAX_VALUE);
    assertThat(expected).isNotEmpty();
    assertThat(run(operator, 2500)).as("room for two chunks").isEqualTo(expected);
    assertThat(run(operator, 700)).as("room for half a chunk").isEqualTo(expected);
  }

  @Test
  void aBackEndWithNoRoomForOneRowFailsTheTask() {
    assertThatThrownBy(() -> run("sort", 0)).hasRootCauseInstanceOf(BackendFullException.class);
  }

  @AfterEach
  void nothingIsLeft() throws InterruptedException {
    Leftovers.awaitNone();
  }

  private static List<String> run(String operator, int capacity) {
    return JavaSparkContext.fromSparkContext(Sessions.fresh().sparkContext())
        .parallelize(List.of(0), 1)
        .flatMap(ignored -> inTask(operator, capacity).iterator())
        .collect();
  }

  private static List<String> inTask(String operator, int capacity) {
    Backend cpu =
        ServiceLoader.load(BackendProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(provider -> provider.name().equals("cpu"))
            .findFirst()
            .orElseThrow()
            .open();
    List<String> rows = new ArrayList<>();
    try (OperatorContext context =
        new OperatorContext(
            limited(Backend.class, cpu, capacity), TaskContext.get(), Long.MAX_VALUE)) {
      BatchStream output =
          Chunks.toHost(step(operator).open(context.load(input(1), TYPES), context));
      for (Batch batch = output.next(); batch != null; batch = output.next()) {
        for (int row = 0; row < batch.rows(); row++) {
          StringBuilder text = new StringBuilder();
          for (int column = 0; column < batch.columnCount(); column++) {
            text.append(batch.column(column).value(row)).append(' ');
          }
          rows.add(text.toString());
        }
      }
      assertThat(context.spilledBytes() > 0).isEqualTo(capacity < ROWS);
    }
    return operator.equals("sort") ? rows : rows.stream().sorted().toList();
  }

  private static Step step(String operator) {
    JoinSpec.Side side = new JoinSpec.Side(TYPES, List.of(0), Keep.UNMATCHED);
    return switch (operator) {
      case "sort" -> new SortStep(TYPES, List.of(new SortKey(0, true, true)));
      case "aggregate" ->
          new AggregateStep(
              TYPES,
              List.of(0),
              List.of(
                  new AggregateCall(AggregateCall.Kind.SUM, List.of(1), List.of(LongType), null)),
              null);
      default ->
          new PartitionedJoinStep(new JoinSpec(side, side, null, true), TYPES, List.of(), input(2));
    };
  }

  private static BatchStream input(long seed) {
    Random random = new Random(seed);
    List<Batch> batches = new ArrayList<>();
    for (int first = 0; first < ROWS; first += BATCH_ROWS) {
      int[] keys = random.ints(BATCH_ROWS, 0, 4000).toArray();
      int[] numbers = IntStream.range(first, first + BATCH_ROWS).toArray();
      batches.add(
          Batch.of(
              BATCH_ROWS,
              List.of(
                  new IntVector(IntegerType, BATCH_ROWS, keys, null),
                  new IntVector(IntegerType, BATCH_ROWS, numbers, null))));
    }
    return BatchStream.of(batches);
  }

  /** Stands in front of a back end or its accumulator, and refuses rows past the capacity. */
  private static <T> T limited(Class<T> type, Object target, int capacity) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return proxy == arguments[0];
              }
              if (method.getName().equals("add")
                  && ((Accumulator) target).rows() + ((Chunk) arguments[0]).rows() > capacity) {
                throw new BackendFullException("injected");
              }
              try {
                Object result = method.invoke(target, arguments);
                return result instanceof Accumulator
                    ? limited(method.getReturnType(), result, capacity)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
