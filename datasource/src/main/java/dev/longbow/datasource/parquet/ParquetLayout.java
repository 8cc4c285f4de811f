package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import dev.longbow.datasource.parquet.StoredBounds.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer. Its blocks are the row groups that have rows. */
public final class ParquetLayout implements FileLayout {
  private static final int BYTES_PER_CHUNK = 300;
  private static final int BYTES_PER_LEAF = 400;

  private final List<FileColumn> columns = new ArrayList<>();
  private final List<@Nullable Node> nodes = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final Order[] orders;
  private final boolean local;
  private final boolean writtenBySpark;
  private final Map<String, String> metadata;

  ParquetLayout(FileMetaData footer, long dataEnd, boolean local) {
    this.local = local;
    Origin origin = Origin.of(footer);
    writtenBySpark = origin.isSpark();
    metadata =
        origin.properties().entrySet().stream()
            .filter(entry -> entry.getKey().startsWith("longbow."))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    SchemaParser schema = new SchemaParser(footer.schema, origin);
    orders = new Order[schema.leafCount()];
    for (var group : footer.row_groups) {
      Damage.unless(
          group.columns.size() == orders.length, "a row group does not have the schema's columns");
    }
    for (SchemaParser.Column column : schema.columns()) {
      Node node = column.node();
      if (node != null && isEncrypted(footer, node)) {
        columns.add(new FileColumn(node.name(), null, "encrypted"));
        nodes.add(null);
      } else {
        columns.add(column.description());
        nodes.add(node);
      }
    }
    nodes.stream().filter(Objects::nonNull).flatMap(Node::leaves).forEach(leaves::add);
    for (Leaf leaf : leaves) {
      boolean declared =
          footer.getColumn_ordersSize() == orders.length
              && footer.column_orders.get(leaf.index()).isSetTYPE_ORDER();
      orders[leaf.index()] = Order.of(leaf, declared, origin);
    }
    long firstRow = 0;
    for (var group : footer.row_groups) {
      Damage.unless(
          group.num_rows >= 0 && group.num_rows <= Long.MAX_VALUE - firstRow,
          "a row group's number of rows is impossible");
      if (group.num_rows > 0) {
        groups.add(check(group, firstRow, dataEnd, origin));
        firstRow += group.num_rows;
      }
    }
  }

  private static boolean isEncrypted(FileMetaData footer, Node node) {
    return footer.isSetEncryption_algorithm()
        && !footer.row_groups.isEmpty()
        && node.leaves()
            .anyMatch(
                leaf -> footer.row_groups.get(0).columns.get(leaf.index()).isSetCrypto_metadata());
  }

  private RowGroup check(
      org.apache.parquet.format.RowGroup group, long firstRow, long dataEnd, Origin origin) {
    ColumnChunk[] chunks = new ColumnChunk[orders.length];
    for (Leaf leaf : leaves) {
      int index = leaf.index();
      chunks[index] =
          ColumnChunk.of(
              group.columns.get(index), leaf, group.num_rows, dataEnd, orders[index], origin);
    }
    return new RowGroup(firstRow, group.num_rows, midpoint(group), chunks);
  }

  /** Exactly parquet-java's, so that the two readers can share the splits of one file. */
  private static long midpoint(org.apache.parquet.format.RowGroup group) {
    List<ColumnMetaData> chunks =
        group.columns.stream().map(chunk -> chunk.meta_data).filter(Objects::nonNull).toList();
    if (chunks.isEmpty()) {
      return group.file_offset;
    }
    ColumnMetaData first = chunks.get(0);
    long start =
        first.isSetDictionary_page_offset()
            ? Math.min(first.dictionary_page_offset, first.data_page_offset)
            : first.data_page_offset;
    long length =
        group.isSetTotal_compressed_size()
            ? group.total_compressed_size
            : chunks.stream().mapToLong(chunk -> chunk.total_compressed_size).sum();
    return start + length / 2;
  }

  /** The row groups that Spark gives to a split of the file. */
  public List<ReadRequest.Slice> slicesOf(ByteSource.Range split) {
    List<ReadRequest.Slice> slices = new ArrayList<>();
    for (int block = 0; block < groups.size(); block++) {
      long within = groups.get(block).midpoint() - split.offset();
      if (within >= 0 && within < split.length()) {
        slices.add(new ReadRequest.Slice(block, 0, rows(block)));
      }
    }
    return slices;
  }

  /** Whether the footer says which calendar the dates are in, as only Spark's do. */
  boolean namesCalendar() {
    return writtenBySpark;
  }

  @Override
  public Map<String, String> metadata() {
    return metadata;
  }

  @Override
  public String description() {
    return Stream.concat(
            Stream.of("Parquet"),
            groups.stream()
                .flatMap(group -> leaves.stream().map(leaf -> group.chunk(leaf).codec().name())))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  @Override
  public List<FileColumn> columns() {
    return Collections.unmodifiableList(columns);
  }

  @Override
  public int blockCount() {
    return groups.size();
  }

  @Override
  public long rows(int block) {
    return groups.get(block).rows();
  }

  @Override
  public long decodedBytes(int block, int column) {
    Node node = nodes.get(column);
    RowGroup group = groups.get(block);
    return node == null ? 0 : node.leaves().mapToLong(l -> group.chunk(l).decodedBytes()).sum();
  }

  /** Without an offset index a row is found by page headers, which count no rows of a list. */
  @Override
  public boolean isSliceable(int block) {
    RowGroup group = groups.get(block);
    return leaves.stream()
        .allMatch(
            leaf ->
                group.chunk(leaf).offsetIndex() != null || (local && leaf.maxRepetition() == 0));
  }

  @Override
  public ColumnBounds bounds(int block, int column) {
    Leaf leaf = flatLeaf(column);
    RowGroup group = groups.get(block);
    return leaf == null
        ? ColumnBounds.UNKNOWN
        : group.chunk(leaf).bounds().decode(leaf, group.rows());
  }

  @Override
  public String boundsOrigin(int column) {
    Leaf leaf = flatLeaf(column);
    if (leaf == null) {
      return nodes.get(column) == null ? "none: it cannot be read" : "none: it is nested";
    }
    Order order = orders[leaf.index()];
    boolean stored = groups.stream().anyMatch(group -> group.chunk(leaf).bounds().hasValues());
    return order.isUsable() && !stored ? "none: the writer stored none" : order.explanation;
  }

  @Override
  public long retainedBytes() {
    long bytes = BYTES_PER_LEAF * (1L + orders.length);
    for (RowGroup group : groups) {
      for (Leaf leaf : leaves) {
        bytes += BYTES_PER_CHUNK + 2L * group.chunk(leaf).bounds().meanLength();
      }
    }
    return bytes;
  }

  @Override
  public FileBatches read(ByteSource source, ReadRequest request) throws IOException {
    return new ParquetBatches(this, new PageFile(source), request);
  }

  RowGroup group(int block) {
    return groups.get(block);
  }

  @Nullable Node node(int column) {
    return nodes.get(column);
  }

  /** The leaf of a top-level primitive column. */
  @Nullable Leaf flatLeaf(int column) {
    Node node = nodes.get(column);
    return node == null ? null : node.leaf();
  }

  boolean hasUsableOrder(Leaf leaf) {
    return orders[leaf.index()].isUsable();
  }
}
