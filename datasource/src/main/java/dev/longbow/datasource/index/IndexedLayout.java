package dev.longbow.datasource.index;

import dev.longbow.datasource.arrow.BoundsCodec;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A file's layout as the sidecar has it. It serves planning; tasks open the file's own. */
final class IndexedLayout implements FileLayout {
  private static final int BYTES_PER_BOUNDS = 128;

  private final IndexEntry entry;
  private final List<FileColumn> columns;
  private final ColumnBounds[][] bounds;

  /** Throws an unchecked exception if the entry makes no sense. */
  IndexedLayout(IndexEntry entry, List<FileColumn> columns) {
    this.entry = entry;
    this.columns = columns;
    this.bounds = entry.batches().stream().map(this::decode).toArray(ColumnBounds[][]::new);
  }

  static List<FileColumn> parse(List<IndexEntry.Column> columns) {
    return columns.stream()
        .map(
            c ->
                new FileColumn(
                    c.name(),
                    c.type().isEmpty() ? null : DataType.fromJson(c.type()),
                    c.storedType()))
        .toList();
  }

  /** A column with no Spark type has no min or max, so any type serves to code its bounds. */
  static DataType boundsType(FileColumn column) {
    return Objects.requireNonNullElse(column.type(), DataTypes.NullType);
  }

  private ColumnBounds[] decode(IndexEntry.Block block) {
    if (block.rows() < 0 || block.bytes().length != columns.size()) {
      throw new IllegalArgumentException("a batch of " + entry.path() + " is malformed");
    }
    ByteBuffer bytes = ByteBuffer.wrap(block.bounds());
    return columns.stream()
        .map(column -> BoundsCodec.read(bytes, boundsType(column)))
        .toArray(ColumnBounds[]::new);
  }

  IndexEntry entry() {
    return entry;
  }

  @Override
  public String description() {
    return entry.format() + ", indexed";
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public Map<String, String> metadata() {
    return entry.metadata();
  }

  @Override
  public int blockCount() {
    return bounds.length;
  }

  @Override
  public long rows(int block) {
    return entry.batches().get(block).rows();
  }

  @Override
  public long decodedBytes(int block, int column) {
    return entry.batches().get(block).bytes()[column];
  }

  @Override
  public boolean isSliceable(int block) {
    return entry.batches().get(block).sliceable();
  }

  @Override
  public ColumnBounds bounds(int block, int column) {
    return bounds[block][column];
  }

  @Override
  public String boundsOrigin(int column) {
    return entry.columns().get(column).statistics();
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_BOUNDS * bounds.length * columns.size();
  }

  @Override
  public FileBatches read(ByteSource source, ReadRequest request) {
    throw new UnsupportedOperationException("An index holds no rows");
  }
}
