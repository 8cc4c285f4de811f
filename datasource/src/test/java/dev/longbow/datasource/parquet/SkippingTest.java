package dev.longbow.datasource.parquet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.expr.Expr.Comparison;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.FileBatches;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is not needed is not read, and what is needed always is. */
class SkippingTest {
  private static final int ROWS = 20_000;
  private static final int PAGE_ROWS = 500;
  private static final Expr ID = new Expr.Column(0, DataTypes.IntegerType);
  private static final Expr WORD = new Expr.Column(1, DataTypes.StringType);
  private static final Expr KEY = new Expr.Column(2, DataTypes.LongType);
  private static final Expr TEXT = new Expr.Column(3, DataTypes.StringType);
  private static final Expr REAL = new Expr.Column(4, DataTypes.DoubleType);
  private static final Expr PRICE = new Expr.Column(5, new DecimalType(9, 2));

  private static byte[] bytes;
  private final MemoryFile file = new MemoryFile(bytes);

  @BeforeAll
  static void write() throws IOException {
    bytes =
        MemoryFile.write(
                """
                optional int32 id; optional binary word (STRING); required int64 key;
                required binary text (STRING); optional double real;
                required int32 price (DECIMAL(9,2)); repeated int32 items;
                """,
                ROWS,
                (row, i) -> {
                  row.append("id", i).append("word", i % 2 == 0 ? "apple" : "cherry");
                  row.append("key", key(i)).append("text", "t" + key(i));
                  row.append("price", (int) -key(i));
                  if (i != 77) {
                    row.append("real", i == 7 ? Double.NaN : i == 900 ? -0.0 : i + 1.0);
                  }
                  IntStream.range(0, i % 3).forEach(item -> row.append("items", i));
                },
                settings ->
                    settings
                        .withPageRowCountLimit(PAGE_ROWS)
                        .withDictionaryEncoding("items", false)
                        .withBloomFilterNDV("key", ROWS)
                        .withBloomFilterNDV("text", ROWS)
                        .withBloomFilterNDV("real", ROWS)
                        .withBloomFilterNDV("price", ROWS))
            .bytes;
  }

  /** Even numbers, scattered so that every page's bounds hold nearly all of them. */
  private static long key(int row) {
    return row * 7919L % ROWS * 2;
  }

  private static Expr is(Expr column, Object value) {
    return compare(Comparison.EQUAL, column, value);
  }

  private static Expr compare(Comparison comparison, Expr column, Object value) {
    Object literal = value instanceof String text ? UTF8String.fromString(text) : value;
    return new Expr.Compare(comparison, column, new Expr.Literal(literal, column.type()));
  }

  private BitSet rowsKept(Expr filter) throws IOException {
    BitSet kept = new BitSet();
    try (FileBatches batches = file.read(filter)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        kept.set((int) batches.firstRow(), (int) batches.firstRow() + batch.rows());
      }
    }
    return kept;
  }

  @Test
  void aDictionaryRulesOutAValueWithinTheBounds() throws IOException {
    assertTrue(rowsKept(is(WORD, "banana")).isEmpty());
    assertEquals(ROWS, rowsKept(is(WORD, "cherry")).cardinality());
    List<Object> absent =
        IntStream.range(0, 20).<Object>mapToObj(i -> UTF8String.fromString("b" + i)).toList();
    assertTrue(rowsKept(new Expr.In(WORD, absent)).isEmpty());
    assertFalse(rowsKept(new Expr.Or(new Expr.In(WORD, absent), is(WORD, "cherry"))).isEmpty());
  }

  @Test
  void aDictionaryComparesAsSqlDoes() throws IOException {
    MemoryFile small =
        MemoryFile.write(
            "required double real; required int32 price (DECIMAL(9,2));",
            300,
            (row, i) ->
                row.append("real", new double[] {-0.0, Double.NaN, 2}[i % 3])
                    .append("price", i % 2 * 500),
            settings -> settings.withStatisticsEnabled(false));
    Expr real = new Expr.Column(0, REAL.type());
    Expr price = new Expr.Column(1, PRICE.type());
    Map<Expr, Integer> rows =
        Map.of(
            is(real, 0.0), 300,
            is(real, Double.NaN), 300,
            is(real, 1.0), 0,
            is(price, Decimal.apply("5.000")), 300,
            is(price, Decimal.apply("4")), 0,
            is(price, Decimal.apply("1e30")), 0);
    for (Map.Entry<Expr, Integer> test : rows.entrySet()) {
      assertEquals(test.getValue(), MemoryFile.rows(small.read(test.getKey())).size(), "" + test);
    }
  }

  @Test
  void bloomFiltersRuleOutAbsentValuesAndNeverPresentOnes() throws IOException {
    int kept = 0;
    for (int row = 1000; row < 1030; row++) {
      for (long key : new long[] {key(row), key(row) + 1}) {
        for (Expr filter :
            List.of(is(KEY, key), is(TEXT, "t" + key), is(PRICE, Decimal.apply(-key, 9, 2)))) {
          BitSet rows = rowsKept(filter);
          assertTrue(key % 2 == 1 || rows.get(row), filter.toString());
          kept += key % 2 == 1 && !rows.isEmpty() ? 1 : 0;
        }
      }
    }
    assertTrue(kept < 5, kept + " of 90 absent values got through");
  }

  @Test
  void nanZerosAndNullsAreNeverSkipped() throws IOException {
    assertTrue(rowsKept(is(REAL, Double.NaN)).get(7));
    assertTrue(rowsKept(compare(Comparison.GREATER, REAL, 1e9)).get(7));
    assertTrue(rowsKept(is(REAL, 0.0)).get(900));
    assertTrue(rowsKept(is(REAL, 5001.0)).get(5000));
    assertTrue(rowsKept(new Expr.IsNull(REAL)).get(77));
    assertTrue(rowsKept(new Expr.IsNull(ID)).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thePageIndexNarrowsEveryColumnToTheMatchingPages(boolean local) throws IOException {
    List<String> all = MemoryFile.rows(file.read());
    file.local = local;
    file.announced.clear();
    List<String> found = MemoryFile.rows(file.read(new Expr.In(ID, List.of(1200, 17_499))));
    assertEquals(
        Stream.concat(all.subList(1000, 1500).stream(), all.subList(17_000, 17_500).stream())
            .toList(),
        found);
    assertTrue(file.bytesRead() < bytes.length / 10, file.bytesRead() + " bytes");
    for (ByteSource.Range read : local ? List.<ByteSource.Range>of() : file.reads) {
      assertTrue(file.announced.stream().anyMatch(range -> covers(range, read)), read.toString());
    }
  }

  private static boolean covers(ByteSource.Range outer, ByteSource.Range inner) {
    return outer.offset() <= inner.offset()
        && inner.offset() + inner.length() <= outer.offset() + outer.length();
  }

  @Test
  void onlyThePagesOfWantedRowsAreRead() throws IOException {
    try (FileBatches batches = file.read()) {
      Batch batch = batches.next();
      while (batches.firstRow() < 12_800) {
        batch = batches.next();
      }
      assertFalse(batch.mayHaveNulls(0));
      assertTrue(batch.mayHaveNulls(4));
      assertEquals(0, file.bytesRead());
      assertEquals(key(12_805), batch.column(2, new int[] {5}, 1, new Scratch()).getLong(0));
      long pages = file.reads.stream().filter(read -> read.length() >= 8L * PAGE_ROWS).count();
      assertEquals(1, pages);
    }
  }

  @Test
  void stringsKeepOneDictionaryThroughAChunk() throws IOException {
    try (FileBatches batches = file.read()) {
      Vector dictionary = ((DictionaryVector) batches.next().column(1)).dictionary();
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        assertSame(dictionary, ((DictionaryVector) batch.column(1)).dictionary());
      }
      assertNull(batches.next());
    }
  }
}
