package dev.longbow.datasource.write;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.SparkBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Writes Parquet files with Spark's own writer. */
public final class ParquetEncoder implements FileEncoder {
  private final StructType input;
  private final StructType stored;
  private final List<Integer> ordinals;
  private final OutputWriterFactory factory;

  ParquetEncoder(Destination destination, Job job) {
    input = destination.schema();
    stored = destination.storedSchema().asNullable();
    ordinals = destination.storedOrdinals();
    ParquetFileFormat format = new ParquetFileFormat();
    for (StructField field : stored.fields()) {
      if (!format.supportDataType(field.dataType())) {
        throw new IllegalArgumentException(
            "The column '%s' is of type %s, which cannot be stored as Parquet; cast it"
                .formatted(field.name(), field.dataType().catalogString()));
      }
    }
    DataSourceUtils.checkFieldNames(format, stored);
    WriteOptions options = destination.options();
    factory = format.prepareWrite(destination.session(), job, options.asScala(), stored);
    ParquetOutputFormat.setWriteSupportClass(job, WithSortKey.class);
    Configuration conf = job.getConfiguration();
    destination.fileMetadata().forEach(conf::set);
    String timestampType = SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key();
    if (!SQLConf.get().contains(timestampType)) {
      conf.set(timestampType, "TIMESTAMP_MICROS"); // Spark's default, INT96, has no statistics.
    }
    options.batchRows().ifPresent(rows -> cutRowGroups(conf, rows));
  }

  /** Parquet 1.15 has no limit in rows, so each check of the size is made to end the group. */
  private static void cutRowGroups(Configuration conf, int rows) {
    conf.setLong(ParquetOutputFormat.BLOCK_SIZE, 1);
    conf.setInt(ParquetOutputFormat.MIN_ROW_COUNT_FOR_PAGE_SIZE_CHECK, rows);
    conf.setInt(ParquetOutputFormat.MAX_ROW_COUNT_FOR_PAGE_SIZE_CHECK, rows);
  }

  @Override
  public String extension(TaskAttemptContext task) {
    return factory.getFileExtension(task);
  }

  @Override
  public Opener opener(TaskAttemptContext task) {
    UnsafeProjection projection = TaskWriter.projection(input, ordinals);

    return file -> {
      OutputWriter writer = factory.newInstance(file.toString(), stored, task);
      return new Output() {
        @Override
        public void write(InternalRow row) {
          writer.write(row.numFields() == stored.size() ? row : projection.apply(row));
        }

        @Override
        public void write(Batch batch) {
          new SparkBatch(batch).rowIterator().forEachRemaining(this::write);
        }

        @Override
        public void close() {
          writer.close();
        }
      };
    };
  }

  /** Adds the sort key to the footer. Parquet makes this class by its name. */
  public static final class WithSortKey extends ParquetWriteSupport {
    @Override
    public WriteSupport.WriteContext init(Configuration conf) {
      WriteSupport.WriteContext context = super.init(conf);
      Map<String, String> metadata = new HashMap<>(context.getExtraMetaData());
      String sortKey = conf.getRaw(SortKeyOption.METADATA_KEY);
      if (sortKey != null) {
        metadata.put(SortKeyOption.METADATA_KEY, sortKey);
      }
      return new WriteSupport.WriteContext(context.getSchema(), metadata);
    }
  }
}
