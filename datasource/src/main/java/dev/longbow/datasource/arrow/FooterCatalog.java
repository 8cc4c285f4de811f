package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Storage;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;

/** The batches of a file of ours, known from its footer alone. */
final class FooterCatalog implements BatchCatalog {
  /** In the schema's metadata, where other tools copy it: there it marks a copy. */
  static final String VERSION_KEY = "longbow.version";

  static final String STATISTICS_KEY = "longbow.statistics";

  private final List<ArrowField> fields;
  private final List<MessageBlock> blocks;
  private final byte[] encoded;
  private final Codec codec;
  private final long[] rows;

  /** Where each column of each batch starts; few are ever decoded. */
  private final int[] entries;

  private FooterCatalog(List<ArrowField> fields, List<MessageBlock> blocks, byte[] encoded) {
    this.fields = fields;
    this.blocks = blocks;
    this.encoded = encoded;
    Flatbuffer.check((long) blocks.size() * fields.size() < encoded.length, "lacks statistics");
    ByteBuffer in = ByteBuffer.wrap(encoded);
    codec = Codec.ofId(in.get());
    rows = new long[blocks.size()];
    entries = new int[blocks.size() * fields.size()];
    int entry = 0;
    for (int batch = 0; batch < rows.length; batch++) {
      rows[batch] = Varints.read(in);
      Flatbuffer.check(rows[batch] >= 0 && rows[batch] <= Limits.BATCH_ROWS, "has a bad row count");
      for (int column = 0; column < fields.size(); column++) {
        int length = Varints.readLength(in);
        entries[entry++] = in.position();
        in.position(in.position() + length);
      }
    }
    Flatbuffer.check(!in.hasRemaining(), "has statistics that do not match its batches");
  }

  static FooterCatalog parse(
      List<ArrowField> fields, List<MessageBlock> blocks, Map<String, String> footerMetadata) {
    String text = Flatbuffer.required(footerMetadata.get(STATISTICS_KEY));
    try {
      return new FooterCatalog(fields, blocks, Base64.getDecoder().decode(text));
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Collects what {@link #parse} reads. */
  static final class Builder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream entry = new ByteArrayOutputStream();

    Builder(Codec codec) {
      out.write(codec.id);
    }

    void startBatch(int rows) {
      Varints.write(out, rows);
    }

    void addColumn(DataType type, long decodedBytes, ColumnBounds bounds) {
      entry.reset();
      Varints.write(entry, decodedBytes);
      BoundsCodec.write(entry, type, bounds);
      Varints.write(out, entry.size());
      out.writeBytes(entry.toByteArray());
    }

    String build() {
      return Base64.getEncoder().encodeToString(out.toByteArray());
    }
  }

  private ByteBuffer entry(int batch, int column) {
    return ByteBuffer.wrap(encoded).position(entries[batch * fields.size() + column]);
  }

  @Override
  public int size() {
    return rows.length;
  }

  @Override
  public long rows(int batch) {
    return rows[batch];
  }

  @Override
  public Codec codec(int batch) {
    return codec;
  }

  @Override
  public long decodedBytes(int batch, int column) {
    return Varints.read(entry(batch, column));
  }

  @Override
  public ColumnBounds bounds(int batch, int column) {
    DataType type = fields.get(column).type();
    ByteBuffer in = entry(batch, column);
    Varints.read(in);
    return type == null ? ColumnBounds.UNKNOWN : BoundsCodec.read(in, type);
  }

  @Override
  public String boundsOrigin(int column) {
    DataType type = fields.get(column).type();
    return type != null && Storage.isKey(type)
        ? "Longbow's statistics in the footer"
        : "null counts only: nested and collated values have no min/max";
  }

  @Override
  public long retainedBytes() {
    return encoded.length + 4L * entries.length + 48L * rows.length;
  }

  @Override
  public List<BatchHeader> headers(ByteSource source, List<Integer> batches) throws IOException {
    List<BatchHeader> headers = new ArrayList<>(batches.size());
    IpcFile.forEachMessage(
        source,
        batches.stream().map(blocks::get).toList(),
        (in, block) -> {
          BatchHeader header = BatchHeader.parse(in, block, fields);
          Flatbuffer.check(
              header.rows() == rows[batches.get(headers.size())], "does not match the footer");
          headers.add(header);
        });
    return headers;
  }
}
