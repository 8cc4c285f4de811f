package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.BatchWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Writes an Arrow IPC file with statistics. docs/format.md describes the result. */
public final class ArrowBatchWriter implements BatchWriter {
  /** A batch is cut short once it holds this much, which bounds the writer's memory. */
  private static final long BATCH_BYTES = 32 << 20;

  private final OutputStream out;
  private final int batchRows;
  private final Map<String, String> metadata;
  private final List<ColumnWriter> columns = new ArrayList<>();
  private final BatchBody body;
  private final FooterCatalog.Builder catalog;
  private final List<MessageBlock> batches = new ArrayList<>();
  private long position;
  private int waitingRows;
  private long waitingBytes;

  /** False once closed, and after a failure: a file that lacks rows must not get a footer. */
  private boolean sound;

  /** Takes the stream over, and starts the file. */
  public ArrowBatchWriter(OutputStream out, StructType schema, ArrowWriteOptions options)
      throws IOException {
    check(schema, options);
    this.out = out;
    this.batchRows = options.batchRows();
    this.metadata = new HashMap<>(options.metadata());
    metadata.put(FooterCatalog.VERSION_KEY, "1");
    Codec codec = Codec.ofOption(options.compression());
    this.body = new BatchBody(codec);
    this.catalog = new FooterCatalog.Builder(codec);
    long dictionaries = 0;
    for (StructField field : schema.fields()) {
      boolean encoded = options.dictionaryColumns().contains(field.name());
      columns.add(new ColumnWriter(field, encoded ? dictionaries++ : ArrowTypes.NO_DICTIONARY));
    }
    writeBytes(Arrays.copyOf(ArrowFormat.MAGIC.getBytes(US_ASCII), 8));
    writeMessage(new MessageBuilder().schemaMessage(fields(), metadata));
    sound = true;
  }

  /** Throws {@link IllegalArgumentException} for what cannot be written, with no file needed. */
  public static void check(StructType schema, ArrowWriteOptions options) {
    Set<String> encodable = new HashSet<>();
    for (StructField field : schema.fields()) {
      DataType type = field.dataType();
      if (!Storage.holds(type)) {
        throw new IllegalArgumentException(
            "Column '" + field.name() + "' cannot be written: Arrow has no type for " + type.sql());
      }
      if (ArrowTypes.depth(type) > Limits.NESTING) {
        throw new IllegalArgumentException(
            "Column '" + field.name() + "' nests types more than " + Limits.NESTING + " deep");
      }
      if (Storage.of(type) == Storage.BYTES) {
        encodable.add(field.name());
      }
    }
    for (String name : options.dictionaryColumns()) {
      if (!encodable.contains(name)) {
        throw new IllegalArgumentException(
            "dictionaryColumns names '" + name + "', which is not a string or binary column");
      }
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    if (!sound) {
      throw new IllegalStateException("The writer has failed or is closed");
    }
    sound = false;
    for (int start = 0; start < batch.rows(); ) {
      int count = Math.min(batch.rows() - start, batchRows - waitingRows);
      long bytes = weigh(batch, start, count);
      while (bytes > BATCH_BYTES / 4 && count > 1) {
        count /= 2;
        bytes = weigh(batch, start, count);
      }
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).append(batch.column(column), start, count);
      }
      start += count;
      waitingRows += count;
      waitingBytes += bytes;
      if (waitingRows == batchRows || waitingBytes >= BATCH_BYTES) {
        flush();
      }
    }
    sound = true;
  }

  private long weigh(Batch batch, int start, int count) {
    long bytes = 0;
    for (int column = 0; column < columns.size(); column++) {
      bytes += VectorSize.of(batch.column(column), start, count);
    }
    return bytes;
  }

  private void flush() throws IOException {
    Map<String, String> keys = new HashMap<>();
    catalog.startBatch(waitingRows);
    for (ColumnWriter column : columns) {
      column.flush(body, catalog, keys);
    }
    batches.add(writeMessage(new MessageBuilder().batchMessage(waitingRows, body, keys)));
    waitingRows = 0;
    waitingBytes = 0;
  }

  @Override
  public void close() throws IOException {
    try (out) {
      if (sound) {
        sound = false;
        finish();
      }
    }
  }

  private void finish() throws IOException {
    if (waitingRows > 0) {
      flush();
    }
    // A file has one dictionary for all its batches, and not every reader takes deltas.
    List<MessageBlock> dictionaries = new ArrayList<>();
    for (ColumnWriter column : columns) {
      Vector entries = column.dictionary();
      if (entries != null) {
        new VectorEncoder(body).encode(entries, new Scratch());
        dictionaries.add(
            writeMessage(
                new MessageBuilder().dictionaryMessage(dictionaries.size(), entries.size(), body)));
      }
    }
    writeMessage(new byte[0]);
    Map<String, String> statistics = Map.of(FooterCatalog.STATISTICS_KEY, catalog.build());
    byte[] footer =
        new MessageBuilder().footer(fields(), metadata, dictionaries, batches, statistics);
    if (footer.length > Limits.METADATA_BYTES) {
      throw new IOException("The file's statistics take over 256 MiB; raise batchRows");
    }
    writeBytes(FileTail.seal(ByteBuffer.wrap(footer)).array());
    writeBytes(footer);
    writeBytes(littleEndian(4).putInt(footer.length).array());
    writeBytes(ArrowFormat.MAGIC.getBytes(US_ASCII));
  }

  private List<Field> fields() {
    return columns.stream().map(ColumnWriter::field).toList();
  }

  /** Writes a header and the body that has been filled for it; an empty header ends the stream. */
  private MessageBlock writeMessage(byte[] header) throws IOException {
    int padded = (header.length + 7) & ~7;
    MessageBlock block = new MessageBlock(position, 8 + padded, body.size());
    writeBytes(
        littleEndian(8 + padded)
            .putInt(Flatbuffer.CONTINUATION)
            .putInt(padded)
            .put(header)
            .array());
    body.writeTo(out);
    position += body.size();
    body.clear();
    return block;
  }

  private void writeBytes(byte[] bytes) throws IOException {
    out.write(bytes);
    position += bytes.length;
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
