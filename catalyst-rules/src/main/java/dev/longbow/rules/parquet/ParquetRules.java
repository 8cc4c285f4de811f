package dev.longbow.rules.parquet;

import dev.longbow.core.vector.Storage;
import dev.longbow.rules.Settings;
import dev.longbow.rules.linkage.Linkage;
import dev.longbow.rules.plan.LongbowWideScanExec;
import dev.longbow.rules.plan.Shape;
import java.util.Arrays;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.runtime.AbstractPartialFunction;

/**
 * Gives Spark's own Parquet scans Longbow's decoder. The scan node stays, and with it listing,
 * splits, partition pruning, bucketing and metrics; only its relation's file format is exchanged.
 */
public final class ParquetRules {
  public static final Settings.Setting ENABLED =
      new Settings.Setting(
          "spark.longbow.parquet.enabled",
          "true",
          "`false` leaves to Spark the decoding of `format(\"parquet\")` scans.");

  /** Spark holds all Parquet formats equal, and drops a rewrite that equals the original. */
  private static final String MARKER_OPTION = "longbow.decoder";

  private ParquetRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return new Rule<>() {
                  @Override
                  public SparkPlan apply(SparkPlan plan) {
                    return Linkage.orElse(() -> useDecoder(plan), plan);
                  }
                };
              }
            });
  }

  /** Whether a node is a Parquet scan that has the decoder, or will get it. */
  public static boolean decodes(SparkPlan node) {
    return node instanceof FileSourceScanExec scan
        && (scan.relation().fileFormat() instanceof LongbowParquetFormat || isEligible(scan));
  }

  /** Whether such a scan would turn the decoder's batches into rows. */
  public static boolean makesRows(SparkPlan node) {
    return decodes(node) && !node.supportsColumnar();
  }

  /** The batches of a scan that {@link #makesRows}. */
  public static SparkPlan batchesOf(SparkPlan scan) {
    return new LongbowWideScanExec(
        withDecoder((FileSourceScanExec) scan, /* alwaysBatches= */ true), Shape.of(scan));
  }

  private static SparkPlan useDecoder(SparkPlan plan) {
    return plan.transformUp(
        new AbstractPartialFunction<SparkPlan, SparkPlan>() {
          @Override
          public boolean isDefinedAt(SparkPlan node) {
            return node instanceof FileSourceScanExec scan && isEligible(scan);
          }

          @Override
          public SparkPlan apply(SparkPlan node) {
            return withDecoder((FileSourceScanExec) node, /* alwaysBatches= */ false);
          }
        });
  }

  private static boolean isEligible(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    // Table formats subclass it to apply their deletions and column mappings.
    if (relation.fileFormat().getClass() != ParquetFileFormat.class) {
      return false;
    }
    SQLConf conf = relation.sparkSession().sessionState().conf();
    StructType stored = scan.requiredSchema();
    Settings settings = new Settings(conf);
    return settings.isOn(Settings.ENABLED)
        && settings.isOn(ENABLED)
        && relation.fileFormat().supportBatch(relation.sparkSession(), scan.schema())
        && Storage.holds(stored)
        && Storage.holds(relation.partitionSchema())
        && stored.getFieldIndex(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()).isEmpty()
        && !ResolveDefaultColumns.hasExistenceDefaultValues(stored)
        && !conf.parquetFieldIdReadEnabled()
        && !conf.isParquetINT96TimestampConversion()
        // Which rows of a damaged file survive depends on the reader.
        && !new FileSourceOptions(relation.options()).ignoreCorruptFiles();
  }

  private static SparkPlan withDecoder(FileSourceScanExec scan, boolean alwaysBatches) {
    HadoopFsRelation old = scan.relation();
    HadoopFsRelation relation =
        old.copy(
            old.location(),
            old.partitionSchema(),
            old.dataSchema(),
            old.bucketSpec(),
            new LongbowParquetFormat(new ScanFilters(scan), alwaysBatches),
            LongbowParquetFormat.withTrue(old.options(), MARKER_OPTION),
            old.sparkSession());
    // The constructor's other arguments vary between Spark's lines.
    Object[] arguments = new Object[scan.productArity()];
    Arrays.setAll(
        arguments,
        i ->
            scan.productElement(i) instanceof HadoopFsRelation ? relation : scan.productElement(i));
    return scan.makeCopy(arguments);
  }
}
