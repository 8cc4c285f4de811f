package dev.longbow.it.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

class LoadContractTest {
  @OnEachBackend
  void givesBackEveryTypeAtEveryLength(Backend backend) {
    List<DataType> types = Checks.held(backend, Values.ALL_TYPES);
    for (int length : Rows.LENGTHS) {
      Rows input = Rows.random(types, length, length);
      Checks.inOrder(
          input.plain(), input.through(backend, types, chunk -> chunk), length + " rows");
    }
  }

  @OnEachBackend
  void holdsTheCommonTypes(Backend backend) {
    assertTrue(backend.batchRows() > 0);
    for (String type :
        List.of(
            "boolean",
            "int",
            "long",
            "double",
            "date",
            "timestamp",
            "decimal(12,2)",
            "decimal(38,6)",
            "string")) {
      assertTrue(backend.supports(DataType.fromDDL(type)), type);
    }
  }

  @OnEachBackend
  void keepsLongRunsInOrderAndLeavesTheSourceOpen(Backend backend) {
    Rows input =
        Rows.random(List.of(DataTypes.StringType, DataTypes.LongType), 40_000, 1).numbered();
    Source source = new Source(input, new Random(1));
    Checks.inOrder(
        input.plain(), Rows.read(backend.load(source, input.types()), input.types()), "load");
    assertFalse(source.isClosed());
  }

  @OnEachBackend
  void countsRowsWithoutColumns(Backend backend) {
    Rows input = Rows.random(List.of(), 300, 2);
    try (Evaluator all = backend.filter(new Expr.Literal(true, DataTypes.BooleanType));
        Evaluator none = backend.project(List.of())) {
      assertEquals(
          300, input.through(backend, List.of(), chunk -> none.apply(all.apply(chunk))).size());
    }
    Checks.expression(backend, input, Calls.integer(3));
  }

  @OnEachBackend
  void givesAColumnAtChosenRowsAnyNumberOfTimes(Backend backend) {
    Rows input = Rows.random(List.of(DataTypes.StringType, DataTypes.BooleanType), 400, 3);
    try (Evaluator filter = backend.filter(input.column(1))) {
      input.feed(
          backend,
          chunk -> {
            Batch batch = filter.apply(chunk).toHost();
            for (int step = 1; step <= 3; step++) {
              int stride = step;
              int[] rows =
                  IntStream.range(0, batch.rows()).map(row -> row / stride * stride).toArray();
              Vector taken = batch.column(0, rows, rows.length, new Scratch());
              for (int i = 0; i < rows.length; i++) {
                assertEquals(batch.column(0).value(rows[i]), taken.value(i));
              }
            }
          });
    }
  }
}
