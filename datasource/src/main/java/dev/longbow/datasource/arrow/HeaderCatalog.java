package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** The batches of another tool's file. Only their headers tell their rows, so all are kept. */
final class HeaderCatalog implements BatchCatalog {
  private static final int ASSUMED_COMPRESSION = 4;

  private final List<ArrowField> fields;
  private final int[] firstNodes;
  private final PgStromBounds foreignBounds;
  private final List<BatchHeader> headers = new ArrayList<>();

  HeaderCatalog(List<ArrowField> fields, PgStromBounds foreignBounds) {
    this.fields = fields;
    this.firstNodes = ArrowField.firstNodes(fields);
    this.foreignBounds = foreignBounds;
  }

  void add(Flatbuffer in, MessageBlock block) {
    Message message = in.message();
    Flatbuffer.check(message.headerType() == MessageHeader.RecordBatch, "is not a record batch");
    foreignBounds.useKeys(
        headers.size(), in.pairs(message.customMetadataLength(), message::customMetadata));
    headers.add(BatchHeader.parse(in, block, fields));
  }

  @Override
  public int size() {
    return headers.size();
  }

  @Override
  public long rows(int batch) {
    return headers.get(batch).rows();
  }

  @Override
  public Codec codec(int batch) {
    return headers.get(batch).codec();
  }

  @Override
  public long decodedBytes(int batch, int column) {
    BatchHeader header = headers.get(batch);
    ArrowField field = fields.get(column);
    long stored = header.storedBytes(firstNodes[column], firstNodes[column + 1]);
    return switch (field.kind()) {
      case SIGNED, UNSIGNED, FLOAT, DECIMAL, FIXED_BYTES -> header.rows() * field.width();
      case DICTIONARY, RUN_END ->
          header.rows() * (field.type() == null ? 8 : field.requireType().defaultSize());
      default ->
          Math.max(
              header.rows() * Math.max(1, field.width()),
              header.isCompressed() ? stored * ASSUMED_COMPRESSION : stored);
    };
  }

  @Override
  public ColumnBounds bounds(int batch, int column) {
    ArrowField field = fields.get(column);
    long nulls =
        switch (field.kind()) {
          case NULL -> rows(batch);
          // Their nulls may lie in their values, which the node does not count.
          case DICTIONARY, RUN_END, SPARSE_UNION, DENSE_UNION -> -1;
          default -> headers.get(batch).nullCount(firstNodes[column]);
        };
    PgStromBounds.Span span = foreignBounds.find(batch, column);
    return new ColumnBounds(
        span == null ? null : span.min(),
        span == null ? null : span.max(),
        nulls,
        field.type() instanceof FloatType || field.type() instanceof DoubleType,
        ColumnBounds.Trust.SKIP_ONLY);
  }

  @Override
  public String boundsOrigin(int column) {
    return foreignBounds.origin(column);
  }

  @Override
  public long retainedBytes() {
    return foreignBounds.retainedBytes()
        + headers.stream().mapToLong(BatchHeader::retainedBytes).sum();
  }

  @Override
  public List<BatchHeader> headers(ByteSource source, List<Integer> batches) {
    return batches.stream().map(headers::get).toList();
  }
}
