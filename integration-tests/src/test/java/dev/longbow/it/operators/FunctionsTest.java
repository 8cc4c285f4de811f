package dev.longbow.it.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longbow.it.Sessions;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Functions with kernels give exactly Spark's values, on seeded inputs around their edges. */
class FunctionsTest {
  private static final List<String> NAMES = List.of("a", "b", "ab", "", "é", "\\u0061");
  private static final List<String> SCALARS =
      List.of(
          ("null true false 0 -0 7 -12 007 1.50 1e3 2E-1 1. - 12345678901234567890123 NaN tru"
                  + " \"\" \"x\" \"null\" \"é\" \"a\\nb\" \"\\u00e9\" \"\\x\" \"\\u12\" \"}\\\"\" 'y'")
              .split(" "));

  @TempDir private Path directory;
  private final SparkSession spark = Sessions.fresh();
  private final Random random = new Random(5);

  @Test
  void strings() {
    String letters = "@AZ[`az{ \t09ßİé日";
    table(
        "v string",
        () ->
            IntStream.range(0, random.nextInt(20))
                .mapToObj(
                    i -> "" + letters.charAt(random.nextInt(random.nextInt(9) == 0 ? 16 : 12)))
                .collect(Collectors.joining()));
    agree(
        "upper(v)",
        "lower(v)",
        "length(v)",
        "trim(v)",
        "concat(v, '-', if(id % 5 = 0, null, v))",
        "v rlike '^[a-z]+ |\\\\d$|(?i)z\\\\b|.é'");
  }

  @Test
  void bytesThatAreNotText() {
    table(
        "v binary",
        () -> {
          byte[] bytes = new byte[random.nextInt(4)];
          random.nextBytes(bytes);
          return bytes;
        });
    agree("binary(upper(string(v)))", "length(string(v))", "binary(trim(string(v)))");
  }

  @Test
  void json() {
    table("v string", () -> random.nextInt(6) == 0 ? damaged(object(3)) : object(3));
    agree("get_json_object(v, '$.a')", "get_json_object(v, '$.ab')", "get_json_object(v, '$.a.b')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "+05:45", "America/Sao_Paulo", "Pacific/Apia", "Australia/Lord_Howe"})
  void timestamps(String zone) {
    spark.conf().set("spark.sql.session.timeZone", zone);
    ZoneRules rules = ZoneId.of(zone).getRules();
    table(
        "v bigint",
        () -> {
          Instant any = Instant.ofEpochSecond(random.nextLong(-2_400_000_000L, 4_400_000_000L));
          ZoneOffsetTransition change = random.nextBoolean() ? rules.nextTransition(any) : null;
          long second = change == null ? any.getEpochSecond() : change.toEpochSecond();
          return (second + 1800 * random.nextInt(-99, 99)) * 1_000_000 - random.nextInt(2);
        });
    String time = "timestamp_micros(v)";
    agree(
        Stream.concat(
                Stream.of("hour(%s)", "minute(%s)", "second(%s)", "unix_date(date(%s))")
                    .flatMap(
                        call ->
                            Stream.of(time, "cast(" + time + " as timestamp_ntz)")
                                .map(call::formatted)),
                Stream.of("minute", "Hour", "day", "week", "month", "quarter", "YEAR")
                    .map(unit -> "unix_micros(date_trunc('%s', %s))".formatted(unit, time)))
            .toArray(String[]::new));
  }

  @Test
  void rounding() {
    table(
        "v double",
        () ->
            switch (random.nextInt(4)) {
              case 0 -> random.nextInt(-9999, 9999) / 1000d;
              case 1 -> Double.longBitsToDouble(random.nextLong());
              case 2 -> Math.nextUp(random.nextInt(-999, 999) / 200d);
              default -> random.nextGaussian() * Math.pow(10, random.nextInt(-4, 14));
            });
    agree(
        "string(round(v))",
        "string(round(v, 2))",
        "string(round(v, 9))",
        "round(try_cast(v as decimal(9, 3)), 2)",
        "round(try_cast(v as decimal(38, 20)))",
        "round(try_cast(v as decimal(9, 3)), 5)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nestedValues(boolean ansi) {
    SparkSession edges = EdgeTables.session();
    edges.conf().set("spark.sql.ansi.enabled", ansi);
    agree(
        edges,
        "t",
        "rec.s",
        "size(arr)",
        "size(kv)",
        "array_contains(arr, g)",
        "array_contains(array(d, 0d), f)",
        "kv[c]",
        "map(g + 9, rec)[9]",
        "array(rec, null)[id % 2].a",
        ansi ? "if(size(arr) > 1, arr[1], 0)" : "arr[g]");
    Outcome outside = Outcome.agreed(edges, "select max(arr[g]) from t");
    assertThat(outside.error()).isEqualTo(ansi ? "INVALID_ARRAY_INDEX" : "");
  }

  @Test
  void hashes() {
    SparkSession edges = EdgeTables.session();
    edges.conf().set("spark.sql.legacy.allowHashOnMapType", true);
    agree(
        edges,
        "t",
        "hash(*)",
        "xxhash64(*)",
        "xxhash64(null, 'a', array(rec, null), named_struct(), array(w, w), 1.5)",
        "hash(cast(c as string collate utf8_lcase), id, id)",
        "xxhash64(make_interval(0, g), l)");
  }

  @Test
  void regularExpressions() {
    List<String> items =
        List.of(
            ("a a a b b ab B . - , ] } é \\\\. \\\\d \\\\b \\\\x61 \\\\0141 \\\\Q\\\\E \\\\Qa\\\\E [ab] [^]a] []b] [a[b]]"
                    + " [\\\\]a] (a) (?i) (?=b) ^ $ | ? * + {0} {0,1} {2} \\\\p{Lower}")
                .split(" "));
    table(
        "v string",
        () ->
            random
                .ints(random.nextInt(7), 0, 12)
                .mapToObj(i -> "" + "aaabbbAB.]1é".charAt(i))
                .collect(Collectors.joining()));
    agree(
        Stream.generate(
                () ->
                    random
                        .ints(2 + random.nextInt(4), 0, items.size())
                        .mapToObj(items::get)
                        .collect(Collectors.joining()))
            .filter(
                pattern ->
                    catchThrowable(() -> Pattern.compile(pattern.replace("\\\\", "\\"))) == null)
            .limit(400)
            .map("v rlike '%s'"::formatted)
            .toArray(String[]::new));
  }

  @Test
  void concatStopsAtItsFirstNull() {
    String sql = "select max(concat(if(g = 0, null, s), string(k / g))) from t";
    assertThat(Outcome.agreed(EdgeTables.session(), sql).error()).isEmpty();
  }

  private String object(int depth) {
    return IntStream.range(0, random.nextInt(4))
        .mapToObj(i -> "\"%s\"%s:%s".formatted(name(), space(), space() + value(depth - 1)))
        .collect(Collectors.joining("," + space(), space() + "{", space() + "}"));
  }

  private String value(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 1, 2 -> object(depth);
      case 3 -> "[" + value(depth - 1) + (random.nextBoolean() ? "]" : ", []]");
      default -> EdgeTables.pick(random, SCALARS);
    };
  }

  private String name() {
    return NAMES.get(random.nextInt(random.nextInt(5) == 0 ? NAMES.size() : 3));
  }

  private String space() {
    return EdgeTables.pick(random, List.of("", "", " ", "\r\n\t"));
  }

  private String damaged(String text) {
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + EdgeTables.pick(random, List.of("", ",", "}", "\"", "\0", "]"))
        + text.substring(Math.min(text.length(), at + random.nextInt(3)));
  }

  private void table(String column, Supplier<Object> values) {
    List<Row> rows =
        IntStream.range(0, 20_000)
            .mapToObj(id -> RowFactory.create(id, id % 97 == 0 ? null : values.get()))
            .toList();
    String path = directory.resolve("values").toString();
    spark
        .createDataFrame(rows, StructType.fromDDL("id int, " + column))
        .write()
        .format("longbow")
        .save(path);
    spark.read().format("longbow").load(path).createOrReplaceTempView("samples");
  }

  private void agree(String... calls) {
    agree(spark, "samples", calls);
  }

  /** The sort makes Longbow compute the columns, which Spark would on the way to rows. */
  private static void agree(SparkSession spark, String table, String... calls) {
    String columns =
        IntStream.range(0, calls.length)
            .mapToObj(i -> calls[i] + " as c" + i)
            .collect(Collectors.joining(", "));
    Outcome outcome =
        Outcome.agreed(spark, "select id, %s from %s order by id".formatted(columns, table));
    assertThat(outcome.error()).isEmpty();
    assertThat(outcome.names()).contains("LongbowProject").doesNotContain("Project");
  }
}
