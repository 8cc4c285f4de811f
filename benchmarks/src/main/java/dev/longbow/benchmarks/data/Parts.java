package dev.longbow.benchmarks.data;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Runs a row generator as one Spark task for each file. */
final class Parts {
  private Parts() {}

  static Dataset<Row> of(
      SparkSession spark, StructType schema, int parts, FlatMapFunction<Integer, Row> rowsOfPart) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<Integer> numbers = IntStream.range(0, parts).boxed().toList();
    return spark.createDataFrame(context.parallelize(numbers, parts).flatMap(rowsOfPart), schema);
  }

  /** One part's share of the numbers below {@code count}. */
  static LongStream share(long count, int part, int parts) {
    return LongStream.range(count * part / parts, count * (part + 1) / parts);
  }
}
