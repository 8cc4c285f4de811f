package dev.longbow.rules.parquet;

import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.io.HadoopSettings;
import dev.longbow.datasource.parquet.SparkParity;
import dev.longbow.datasource.scan.FileScans;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Spark's Parquet format with Longbow's decoder in front of Spark's reader. */
final class LongbowParquetFormat extends ParquetFileFormat {
  private final ScanFilters filters;
  private final boolean alwaysBatches;

  LongbowParquetFormat(ScanFilters filters, boolean alwaysBatches) {
    this.filters = filters;
    this.alwaysBatches = alwaysBatches;
  }

  /** Keeps the map's class, which may ignore the case of keys. */
  @SuppressWarnings("unchecked")
  static Map<String, String> withTrue(Map<String, String> options, String key) {
    return (Map<String, String>) options.updated(key, "true");
  }

  @Override
  public String toString() {
    return "LongbowParquet";
  }

  /** Either reader's vectors may come, so generated code must not assume a class. */
  @Override
  public Option<Seq<String>> vectorTypes(StructType stored, StructType fromPath, SQLConf conf) {
    return Option.empty();
  }

  @Override
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType dataSchema,
      StructType fromPath,
      StructType stored,
      Seq<Filter> pushed,
      Map<String, String> given,
      Configuration hadoop) {
    String returnsBatches = FileFormat$.MODULE$.OPTION_RETURNING_BATCH();
    Map<String, String> options = alwaysBatches ? withTrue(given, returnsBatches) : given;
    Function1<PartitionedFile, Iterator<InternalRow>> spark =
        super.buildReaderWithPartitionValues(
            session, dataSchema, fromPath, stored, pushed, options, new BriefConfiguration(hadoop));
    if (hadoop.get(ParquetInputFormat.FILTER_PREDICATE) != null) {
      return spark;
    }
    SQLConf conf = session.sessionState().conf();
    ParquetOptions parquet = new ParquetOptions(options, conf);
    boolean gregorian =
        parquet.datetimeRebaseModeInRead().equals("CORRECTED")
            && parquet.int96RebaseModeInRead().equals("CORRECTED");
    boolean caseSensitive = conf.caseSensitiveAnalysis();
    return new FileReaders(
        spark,
        new FileAccess(HadoopSettings.of(hadoop, java.util.Map.of())),
        stored,
        stored.size() + fromPath.size(),
        new SparkParity(caseSensitive, gregorian),
        new FileScans(stored, fromPath, caseSensitive),
        conf.parquetFilterPushDown() ? filters.with(pushed, stored) : null,
        options.apply(returnsBatches).equals("true"));
  }
}
