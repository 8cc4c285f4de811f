package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import java.io.IOException;
import java.util.List;

/** What is known of a file's batches once it has been opened. */
interface BatchCatalog {
  int size();

  long rows(int batch);

  Codec codec(int batch);

  long decodedBytes(int batch, int column);

  ColumnBounds bounds(int batch, int column);

  String boundsOrigin(int column);

  long retainedBytes();

  /** The headers of the given batches, from the file if they are not at hand. */
  List<BatchHeader> headers(ByteSource source, List<Integer> batches) throws IOException;
}
