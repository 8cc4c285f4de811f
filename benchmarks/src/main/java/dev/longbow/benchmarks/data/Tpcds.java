package dev.longbow.benchmarks.data;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-DS's tables from Trino's generator, which gives every value as text. */
public final class Tpcds implements Generator {
  private static final Set<String> LARGE =
      Set.of("store_sales", "catalog_sales", "web_sales", "inventory");

  /** Where Spark's copy of the queries spells a column in another way than the generator. */
  private static final Map<String, String> RENAMED =
      Map.of("c_last_review_date_sk", "c_last_review_date");

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public List<String> tables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(Table::getName)
        .toList();
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String name, double scale) {
    Table table = Table.getTable(name);
    StructType text = new StructType();
    List<org.apache.spark.sql.Column> typed = new ArrayList<>();
    for (Column column : table.getColumns()) {
      String columnName = RENAMED.getOrDefault(column.getName(), column.getName());
      text = text.add(columnName, DataTypes.StringType);
      typed.add(functions.col(columnName).cast(type(column.getType())));
    }
    int files = LARGE.contains(name) ? FILES : 1;
    return Parts.of(spark, text, files, file -> rows(table, scale, file, files))
        .select(typed.toArray(org.apache.spark.sql.Column[]::new));
  }

  private static Iterator<Row> rows(Table table, double scale, int file, int files) {
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    // A sales table's count is of orders, each of which gives several rows.
    long count = session.getScaling().getRowCount(table);
    Results results =
        Results.constructResults(
            table, count * file / files + 1, count * (file + 1) / files, session);
    return StreamSupport.stream(results.spliterator(), false)
        .filter(rows -> !rows.isEmpty())
        .map(rows -> RowFactory.create(rows.get(0).toArray()))
        .iterator();
  }

  private static DataType type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DECIMAL ->
          DataTypes.createDecimalType(
              type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR, TIME -> DataTypes.StringType;
    };
  }
}
