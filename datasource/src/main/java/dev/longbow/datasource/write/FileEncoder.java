package dev.longbow.datasource.write;

import dev.longbow.core.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.catalyst.InternalRow;

/** Makes the files of one format. It is set up on the driver and sent to each task. */
interface FileEncoder extends Serializable {
  /** One open file. It takes whole input rows and stores the columns that are not in its path. */
  interface Output extends Closeable {
    void write(InternalRow row) throws IOException;

    void write(Batch batch) throws IOException;
  }

  /** Opens one task's files, one after another. */
  interface Opener {
    Output open(Path file) throws IOException;
  }

  /** The ending of a file's name, with its dot. */
  String extension(TaskAttemptContext task);

  Opener opener(TaskAttemptContext task);
}
