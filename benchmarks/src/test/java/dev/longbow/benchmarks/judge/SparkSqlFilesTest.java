package dev.longbow.benchmarks.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.longbow.benchmarks.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The queries of Spark's own SQL tests give the same rows and error classes with Longbow on and
 * off. {@code -Dlongbow.sqlFiles='having,subquery/.*'} picks files by regular expressions.
 */
@Tag("slow")
class SparkSqlFilesTest {
  private static final String DEFAULT_FILES =
      "group-by,group-by-filter,group-analytics,grouping_set,having,count,pivot,window,"
          + "null-handling,order-by-nulls-ordering,limit,(using|outer)-join,(except|intersect)-all,"
          + "union,cast,decimalArithmeticOperations,postgreSQL/(aggregates_part1|int8),"
          + "subquery/.*/(in-limit|not-in-joins|scalar-subquery-select|exists-in-join-condition)";

  /** These call functions, mostly in Python, that only Spark's own test runner defines. */
  private static final String NEED_SPARKS_RUNNER = "(udf|udaf|udtf)/.*";

  private static final List<Verdict> ALL_VERDICTS = new ArrayList<>();

  @TempDir private static Path standardTables;

  static Stream<String> files() throws IOException {
    List<String> names = Script.names();
    return Stream.of(System.getProperty("longbow.sqlFiles", DEFAULT_FILES).split(","))
        .flatMap(pattern -> names.stream().filter(name -> name.matches(pattern)))
        .filter(name -> !name.matches(NEED_SPARKS_RUNNER))
        .distinct();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void agreesWithSpark(String file, @TempDir Path directory) throws IOException {
    Script script = Script.read(file);
    SparkSession spark = TestData.session();
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    StandardTables.register(spark, script, standardTables);
    script.settings().forEach(spark.conf()::set);
    Judge judge = new Judge(spark, directory);
    List<Verdict> verdicts = new ArrayList<>();
    try {
      for (String sql : script.statements()) {
        Verdict verdict = judge.judge(sql);
        verdicts.add(verdict);
        if (verdict == Verdict.ORDER_DEPENDENT || verdict == Verdict.BREAKS_SPARK) {
          System.out.println(file + ", " + verdict + ": " + sql.replaceAll("\\s+", " "));
        }
      }
    } finally {
      spark.sessionState().catalog().reset();
      SparkSession.clearActiveSession();
    }
    ALL_VERDICTS.addAll(verdicts);
    System.out.println(file + ": " + tally(verdicts));
    assertAll(
        judge.differences().stream()
            .map(
                difference ->
                    () -> {
                      throw difference;
                    }));
  }

  @AfterAll
  static void reportsTotals() {
    System.out.println("All files: " + tally(ALL_VERDICTS));
    assertThat(ALL_VERDICTS).contains(Verdict.AGREED_ON_OPERATORS);
  }

  private static String tally(List<Verdict> verdicts) {
    return Stream.of(Verdict.values())
        .filter(verdicts::contains)
        .map(verdict -> Collections.frequency(verdicts, verdict) + " " + verdict.description)
        .collect(Collectors.joining("; ", verdicts.size() + " statements: ", ""));
  }
}
