package dev.longbow.core.scan;

import org.apache.spark.sql.connector.read.SupportsReportStatistics;

/** A scan whose readers yield {@code SparkBatch}es and honour {@link ScanRequest}. */
public interface PrunableScan extends SupportsReportStatistics {}
