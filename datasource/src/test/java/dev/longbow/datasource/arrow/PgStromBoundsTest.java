package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileLayout;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PgStromBoundsTest {
  private static final ArrowType INT = new ArrowType.Int(32, true);
  private static final Map<String, ArrowType> TYPES =
      Map.of(
          "int", INT,
          "uint8", new ArrowType.Int(8, false),
          "uint64", new ArrowType.Int(64, false),
          "float16", new ArrowType.FloatingPoint(FloatingPointPrecision.HALF),
          "float32", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
          "decimal", new ArrowType.Decimal(38, 2, 128),
          "nanos", new ArrowType.Timestamp(TimeUnit.NANOSECOND, null),
          "seconds", new ArrowType.Timestamp(TimeUnit.SECOND, null),
          "date64", new ArrowType.Date(DateUnit.MILLISECOND),
          "text", ArrowType.Utf8.INSTANCE);

  private static ForeignFile withBatch(String type, Map<String, String> keys) throws IOException {
    Vector values =
        type.equals("text")
            ? Tables.vectorOf(DataTypes.StringType, "b")
            : Tables.vectorOf(DataTypes.createDecimalType(38, 0), Decimal.apply(1));
    return ForeignFile.of(TYPES.get(type)).batch(values, keys);
  }

  private static Map<String, String> lists(String mins, String maxes) {
    return Map.of("min_values", mins, "max_values", maxes);
  }

  private static String span(byte[] file) throws IOException {
    ColumnBounds bounds = new MemorySource(file).open().bounds(0, 0);
    assertThat(bounds.trust()).isEqualTo(ColumnBounds.Trust.SKIP_ONLY);
    assertThat(bounds.mayHoldNaN() || !(bounds.max() instanceof Float)).isTrue();
    return bounds.min() == null ? "unknown" : bounds.min() + " to " + bounds.max();
  }

  @ParameterizedTest
  @CsvSource({
    "int, -5, ' 7 ', -5 to 7",
    "int, null, null, unknown",
    "int, 7, -5, unknown",
    "int, 0, 4294967296, unknown",
    "int, '1,2', '3,4', unknown",
    "uint8, 1, 4294967295, 1 to 255",
    "uint64, 1, -1, 1 to 18446744073709551615",
    "uint64, -1, 1, unknown",
    "float32, -1082130432, 1065353216, -1.0 to 1.0",
    "float32, 2143289344, 2143289344, unknown",
    "float16, 0, 15360, unknown",
    "decimal, -150, 275, -1.50 to 2.75",
    "decimal, -170141183460469231731687303715884105728, 5, unknown",
    "nanos, -1, 1999, -1 to 1",
    "seconds, 1, 2, 1000000 to 2000000",
    "seconds, 1, 9223372036854775807, unknown",
    "date64, -86400000, 86400000, -1 to 1",
  })
  void footerLists(String type, String mins, String maxes, String expected) throws IOException {
    assertThat(span(withBatch(type, Map.of()).finish(lists(mins, maxes)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "int, '-5,7', -5 to 7",
    "int, '5', unknown",
    "decimal, '-1.5,2.75E+2', -1.50 to 275.00",
    "decimal, '0,1E+999', unknown",
    "float32, '1.000000,2.000000', 0.9999989 to 2.0000012",
    "float32, 'nan,nan', unknown",
    "float16, '0,15360', unknown",
    "text, 'a,bb', unknown",
  })
  void batchKeys(String type, String value, String expected) throws IOException {
    ForeignFile file = withBatch(type, Map.of("min_max_stats.k", value));
    assertThat(span(file.stream())).isEqualTo(expected);
    assertThat(span(file.finish(Map.of()))).isEqualTo(expected);
  }

  @Test
  void listsThatAlsoLeadTheFileAreCopies() throws IOException {
    Vector values = Tables.vectorOf(DataTypes.IntegerType, 1000, null);
    ForeignFile copy =
        new ForeignFile(ForeignFile.field(INT, lists("1", "2"))).batch(values, Map.of());
    assertThat(span(copy.stream())).isEqualTo("unknown");
    FileLayout layout = new MemorySource(copy.finish(lists("1", "2"))).open();
    assertThat(layout.bounds(0, 0))
        .isEqualTo(new ColumnBounds(null, null, 1, false, ColumnBounds.Trust.SKIP_ONLY));
    assertThat(layout.boundsOrigin(0)).contains("unused", "copied", "longbow index");

    ForeignFile legacy =
        new ForeignFile(ForeignFile.field(INT, lists("", ""))).batch(values, Map.of());
    assertThat(span(legacy.finish(lists("1000", "1000")))).isEqualTo("1000 to 1000");
  }

  @Test
  void ourFilesCarryBothForms() throws IOException {
    List<Vector> columns =
        List.of(
            Tables.vectorOf(DataTypes.LongType, 5L, -3L, null, null, 9L),
            Tables.vectorOf(DataTypes.FloatType, 1f, -1f, 1f, Float.NaN, 1f),
            Tables.vector(
                DataTypes.createDecimalType(5, 2), 5, row -> Decimal.apply(row - 1L, 5, 2)),
            Tables.vectorOf(DataTypes.StringType, "pear", "fig", "a,b", "z", "y".repeat(32)));
    String file = new String(Tables.write(Tables.options("none", 2), columns), ISO_8859_1);
    int footer = file.indexOf("LONGBOW1");
    assertThat(file.substring(footer))
        .contains("-3,null,9", "5,null,9", "-1082130432,null,1065353216", "-1,1,3", "0,2,3");
    assertThat(file.substring(0, footer))
        .contains("min_max_stats.c0", "-3,5", "-1.0,1.0", "-0.01,0.00", "fig,pear")
        .containsOnlyOnce("min_max_stats.c3")
        .doesNotContain("min_values");
  }
}
