package dev.longbow.benchmarks.data;

import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The Star Schema Benchmark's tables, and {@code orders}: a row for each order, shuffled. */
public final class Ssb implements Generator {
  @Override
  public String name() {
    return "ssb";
  }

  @Override
  public List<String> tables() {
    return List.of("dates", "customer", "supplier", "part", "lineorder", "orders");
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale) {
    SsbFacts facts = SsbFacts.atScale(scale);
    return switch (table) {
      case "dates" ->
          dimension(spark, SsbDimensions.DATES, SsbDimensions.DAYS, SsbDimensions::date);
      case "customer" ->
          dimension(spark, SsbDimensions.CUSTOMER, facts.customers(), SsbDimensions::customer);
      case "supplier" ->
          dimension(spark, SsbDimensions.SUPPLIER, facts.suppliers(), SsbDimensions::supplier);
      case "part" -> dimension(spark, SsbDimensions.PART, facts.parts(), SsbDimensions::part);
      case "lineorder" -> Parts.of(spark, SsbFacts.LINEORDER, FILES, facts::lineorderFile);
      case "orders" -> Parts.of(spark, SsbFacts.ORDERS, FILES, facts::ordersFile);
      default -> throw new IllegalArgumentException("SSB has no table " + table);
    };
  }

  private static Dataset<Row> dimension(
      SparkSession spark, StructType schema, int rows, RowMaker maker) {
    return Parts.of(
        spark, schema, 1, part -> IntStream.rangeClosed(1, rows).mapToObj(maker).iterator());
  }

  private interface RowMaker extends IntFunction<Row>, Serializable {}
}
