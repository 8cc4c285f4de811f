package dev.longbow.rules.parquet;

import dev.longbow.core.vector.Storage;
import dev.longbow.rules.Settings;
import dev.longbow.rules.linkage.Linkage;
import dev.longbow.rules.plan.LongbowWideScanExec;
import dev.longbow.rules.plan.Shape;
import java.util.Arrays;
import java.util.Optional;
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
    return scan.relation().fileFormat().getClass() == ParquetFileFormat.class
        && whySparkDecodes(scan).isEmpty();
  }

  /** Empty for a Parquet scan that has the decoder or will get it, and for any other node. */
  public static Optional<String> whySparkDecodes(SparkPlan node) {
    if (!(node instanceof FileSourceScanExec scan)
        || !(scan.relation().fileFormat() instanceof ParquetFileFormat format)
        || format instanceof LongbowParquetFormat) {
      return Optional.empty();
    }
    HadoopFsRelation relation = scan.relation();
    SQLConf conf = relation.sparkSession().sessionState().conf();
    StructType stored = scan.requiredSchema();
    Settings settings = new Settings(conf);
    String reason = null;
    if (format.getClass() != ParquetFileFormat.class) {
      reason = "the table format has its own reader";
    } else if (!settings.isOn(Settings.ENABLED) || !settings.isOn(Settings.PARQUET)) {
      reason =
          Linkage.allows(Settings.PARQUET) ? "Longbow's decoder is switched off" : Linkage.REASON;
    } else if (!format.supportBatch(relation.sparkSession(), scan.schema())) {
      reason = "Spark's settings or a column's type rule out batches";
    } else if (!Storage.holds(stored) || !Storage.holds(relation.partitionSchema())) {
      reason = "a column's type has no vector";
    } else if (stored
        .getFieldIndex(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())
        .nonEmpty()) {
      reason = "it reads row indexes";
    } else if (ResolveDefaultColumns.hasExistenceDefaultValues(stored)) {
      reason = "a column has a default value";
    } else if (conf.parquetFieldIdReadEnabled()) {
      reason = "columns are matched by field id";
    } else if (conf.isParquetINT96TimestampConversion()) {
      reason = "INT96 timestamps are converted";
    } else if (new FileSourceOptions(relation.options()).ignoreCorruptFiles()) {
      reason = "which rows of a damaged file survive depends on the reader";
    }
    return Optional.ofNullable(reason);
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
