package dev.longbow.it.contract;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.BackendProvider;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

class JoinContractTest {
  private static final List<Integer> FIRST = List.of(0);

  static JoinTable table(Backend backend, Rows build, List<Integer> keys) {
    try (JoinTable.Builder builder = backend.joinTable(build.types(), keys)) {
      build.feed(backend, builder::add);
      return builder.finish();
    }
  }

  static List<List<Object>> pairs(
      Backend backend,
      JoinTable.Prober prober,
      Rows probe,
      List<DataType> build,
      boolean keepUnmatched) {
    List<List<Object>> rows = new ArrayList<>();
    probe.feed(
        backend,
        chunk ->
            rows.addAll(
                Rows.read(prober.pairs(chunk, keepUnmatched), Rows.concat(probe.types(), build))));
    return rows;
  }

  /** Every way of probing, against nested loops. The probe's last column numbers its rows. */
  private static void check(
      Backend backend, Rows probe, Rows build, List<Integer> keys, @Nullable Expr condition) {
    String what =
        probe.types() + " with " + build.size() + " rows on " + keys + " and " + condition;
    List<Object[]> inner = new ArrayList<>();
    List<Object[]> outer = new ArrayList<>();
    BitSet probeMatched = new BitSet();
    BitSet buildMatched = new BitSet();
    for (int p = 0; p < probe.size(); p++) {
      Object[] left = probe.rows().get(p);
      for (int b = 0; b < build.size(); b++) {
        Object[] right = build.rows().get(b);
        if (keys.stream()
                .allMatch(
                    key ->
                        left[key] != null
                            && right[key] != null
                            && Values.compare(left[key], right[key]) == 0)
            && (condition == null || Reference.holds(condition, Rows.concat(left, right)))) {
          inner.add(Rows.concat(left, right));
          outer.add(Rows.concat(left, right));
          probeMatched.set(p);
          buildMatched.set(b);
        }
      }
      if (!probeMatched.get(p)) {
        outer.add(Rows.concat(left, new Object[build.types().size()]));
      }
    }
    Rows probeFlags = probe.with(BooleanType, probeMatched::get);
    Rows buildFlags = build.with(BooleanType, buildMatched::get);
    try (JoinTable table = table(backend, build, keys)) {
      assertEquals(build.size(), table.rows());
      for (int way = 0; way < 8; way++) {
        boolean marks = way >= 4;
        try (JoinTable.Prober prober = table.prober(probe.types(), keys, condition, marks)) {
          if (way % 4 == 3) {
            Checks.inOrder(
                probe.where(row -> probeMatched.get((int) row[row.length - 1])).plain(),
                probe.through(backend, probe.types(), prober::matching),
                "matching rows of " + what);
          } else if (way % 4 == 0) {
            Checks.inOrder(
                probeFlags.plain(),
                probe.through(backend, probeFlags.types(), prober::flag),
                "flags of " + what);
          } else {
            boolean keepUnmatched = way % 4 == 2;
            List<List<Object>> expected =
                new Rows(Rows.concat(probe.types(), build.types()), keepUnmatched ? outer : inner)
                    .plain();
            List<List<Object>> actual = pairs(backend, prober, probe, build.types(), keepUnmatched);
            Checks.anyOrder(expected, actual, "pairs of " + what);
            Checks.inOrder(
                probeSide(expected, probe), probeSide(actual, probe), "the order of " + what);
          }
          if (marks) {
            Checks.anyOrder(
                buildFlags.plain(),
                Rows.read(prober.flaggedBuildRows(), buildFlags.types()),
                "build rows of " + what);
          }
        }
      }
    }
  }

  private static List<List<Object>> probeSide(List<List<Object>> pairs, Rows probe) {
    return pairs.stream().map(row -> row.subList(0, probe.types().size())).toList();
  }

  @OnEachBackend
  void joinsOnEveryKeyType(Backend backend) {
    for (DataType type : Checks.held(backend, Values.KEY_TYPES)) {
      Rows probe = Rows.random(List.of(type), 90, 1).numbered();
      Rows build = Rows.random(List.of(type), 40, 2).numbered();
      check(backend, probe, build, FIRST, null);
      check(
          backend,
          probe,
          new Rows(
              build.types(),
              Reference.groups(build, FIRST).stream().map(group -> group.get(0)).toList()),
          FIRST,
          null);
    }
  }

  @OnEachBackend
  void joinsOnSeveralKeys(Backend backend) {
    List<DataType> candidates = Checks.held(backend, Values.KEY_TYPES);
    Random random = new Random(3);
    for (int seed = 0; seed < 25; seed++) {
      List<DataType> types =
          random.ints(2 + seed % 2, 0, candidates.size()).mapToObj(candidates::get).toList();
      // The same seed makes the build rows a part of the probe's, so that some match.
      check(
          backend,
          Rows.random(types, 120, seed).numbered(),
          Rows.random(types, 50, seed),
          IntStream.range(0, types.size()).boxed().toList(),
          null);
    }
  }

  @OnEachBackend
  void joinsOnDenseAndSparseIntegers(Backend backend) {
    for (long start : List.of(0L, -50L, Long.MIN_VALUE, Long.MAX_VALUE - 99)) {
      for (long step : List.of(1L, 3L, 1L << 33)) {
        Rows build =
            Rows.generate(List.of(LongType), 100, row -> new Object[] {start + row * step});
        Rows probe =
            Rows.generate(
                List.of(LongType), 150, row -> new Object[] {start + (row * 7L % 130 - 10) * step});
        check(backend, probe.numbered(), build, FIRST, null);
      }
    }
  }

  @OnEachBackend
  void carriesEveryTypeAtEveryLength(Backend backend) {
    List<DataType> types = Rows.concat(List.of(LongType), Checks.held(backend, Values.ALL_TYPES));
    for (int buildRows : List.of(0, 1, 9)) {
      for (int probeRows : List.of(0, 1, 65)) {
        check(
            backend,
            Rows.random(types, probeRows, 4).numbered(),
            Rows.random(types, buildRows, 5),
            FIRST,
            null);
      }
    }
  }

  @OnEachBackend
  void appliesConditionsOnlyToEqualKeys(Backend backend) {
    List<DataType> types = List.of(ByteType, IntegerType);
    Rows probe = Rows.random(types, 200, 6).numbered();
    for (Expr condition :
        List.of(
            Calls.greater(new Expr.Column(1, IntegerType), new Expr.Column(4, IntegerType)),
            new Expr.IsNull(new Expr.Column(4, IntegerType)),
            new Expr.Literal(null, BooleanType))) {
      check(backend, probe, Rows.random(types, 70, 7), FIRST, condition);
      check(backend, probe, Rows.of(types, (byte) 1, 0, (byte) 2, null), FIRST, condition);
    }
    Expr dividesByKey =
        Calls.greater(
            Calls.ANSI.arithmetic(
                Builtin.REMAINDER, Calls.integer(7), new Expr.Column(0, IntegerType)),
            Calls.integer(0));
    check(
        backend,
        Rows.of(List.of(IntegerType), 0, 2, 7, 0).numbered(),
        Rows.of(List.of(IntegerType), 2, 7, 2),
        FIRST,
        dividesByKey);
  }

  @OnEachBackend
  void cutsAKeyWithManyMatchesIntoBoundedChunks(Backend backend) {
    // The GPU merges batches, into chunks of up to 2^22 rows.
    int bound = backend.name().equals("gpu") ? 1 << 22 : 8 * backend.batchRows();
    int side = (int) Math.sqrt(5.0 * bound);
    Rows rows = Rows.generate(List.of(IntegerType), side, row -> new Object[] {1}).numbered();
    long[] seen = {0};
    try (JoinTable table = table(backend, rows, FIRST);
        JoinTable.Prober prober = table.prober(rows.types(), FIRST, null, false)) {
      assertFalse(table.hasUniqueKeys());
      rows.feed(
          backend,
          probe -> {
            ChunkStream pairs = prober.pairs(probe, false);
            for (Chunk chunk = pairs.next(); chunk != null; chunk = pairs.next()) {
              assertTrue(chunk.rows() <= bound, chunk.rows() + " rows in one chunk");
              Vector numbers = chunk.toHost().column(1);
              for (int row = 0; row < chunk.rows(); row++) {
                assertEquals(seen[0]++ / side, numbers.getInt(row));
              }
            }
          });
    }
    assertEquals((long) side * side, seen[0]);
  }

  @OnEachBackend
  void chainsJoinsAndDoesNotFailForRowsThatTheyDrop(Backend backend) {
    Rows input = Rows.generate(List.of(IntegerType), 60, row -> new Object[] {row % 3});
    Rows build = Rows.of(List.of(IntegerType), 1, 2, 2);
    List<DataType> four = Collections.nCopies(4, IntegerType);
    List<List<Object>> actual = new ArrayList<>();
    try (JoinTable table = table(backend, build, FIRST);
        Evaluator project =
            backend.project(
                List.of(
                    input.column(0),
                    Calls.ANSI.arithmetic(Builtin.REMAINDER, Calls.integer(7), input.column(0))));
        JoinTable.Prober first = table.prober(four.subList(0, 2), FIRST, null, false);
        JoinTable.Prober second = table.prober(four.subList(0, 3), List.of(2), null, false)) {
      input.feed(
          backend,
          probe -> {
            ChunkStream pairs = first.pairs(project.apply(probe), false);
            for (Chunk chunk = pairs.next(); chunk != null; chunk = pairs.next()) {
              actual.addAll(Rows.read(second.pairs(chunk, false), four));
            }
          });
    }
    Checks.inOrder(
        Rows.generate(
                four,
                100,
                row -> row % 5 == 0 ? new Object[] {1, 0, 1, 1} : new Object[] {2, 1, 2, 2})
            .plain(),
        actual,
        "two joins");
  }

  @OnEachBackend
  void givesItsRowsBackForSpilling(Backend backend) {
    Rows build =
        Rows.random(Rows.concat(List.of(LongType), Checks.held(backend, Values.ALL_TYPES)), 300, 8);
    Checks.anyOrder(
        build.plain(),
        build.into(backend, build.types(), backend.joinTable(build.types(), FIRST)),
        "drain");
  }

  @OnEachBackend
  void isSharedBetweenThreads(Backend backend) {
    Rows build =
        Rows.generate(List.of(StringType), 3000, row -> new Object[] {Values.text("key " + row)});
    List<List<Object>> expected = build.with(StringType, row -> build.rows().get(row)[0]).plain();
    BackendProvider provider =
        ServiceLoader.load(BackendProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(p -> p.name().equals(backend.name()))
            .findAny()
            .orElseThrow();
    try (JoinTable table = table(backend, build, FIRST)) {
      assertTrue(table.sizeInBytes() >= 3000 * 5);
      Runnable task =
          () -> {
            try (JoinTable.Prober prober = table.prober(build.types(), FIRST, null, true)) {
              Checks.inOrder(
                  expected,
                  pairs(provider.open(), prober, build, build.types(), false),
                  "a thread's pairs");
            }
          };
      Stream.generate(() -> CompletableFuture.runAsync(task, work -> new Thread(work).start()))
          .limit(3)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
