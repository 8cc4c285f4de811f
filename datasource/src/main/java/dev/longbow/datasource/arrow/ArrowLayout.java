package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.ColumnBounds;
import dev.longbow.datasource.format.FileBatches;
import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An opened Arrow file or stream; its blocks are its RecordBatches. */
final class ArrowLayout implements FileLayout {
  private final String container;
  private final long fileLength;
  private final List<ArrowField> fields;
  private final List<FileColumn> columns;
  private final BatchCatalog catalog;
  private final DictionaryIndex dictionaries;
  private final Map<String, String> metadata;

  ArrowLayout(
      String container,
      long fileLength,
      List<ArrowField> fields,
      BatchCatalog catalog,
      DictionaryIndex dictionaries,
      Map<String, String> metadata) {
    this.container = container;
    this.fileLength = fileLength;
    this.fields = fields;
    this.columns =
        fields.stream()
            .map(field -> new FileColumn(field.name(), field.type(), field.storedType()))
            .toList();
    this.catalog = catalog;
    this.dictionaries = dictionaries;
    this.metadata = metadata;
  }

  /** Empty unless the file is as we wrote it: in a copy, a sort key may no longer hold. */
  @Override
  public Map<String, String> metadata() {
    return metadata;
  }

  @Override
  public String description() {
    String codecs =
        IntStream.range(0, catalog.size())
            .mapToObj(catalog::codec)
            .filter(codec -> codec != Codec.NONE)
            .distinct()
            .map(Codec::name)
            .collect(Collectors.joining(" and "));
    return container + ", " + (codecs.isEmpty() ? "uncompressed" : codecs);
  }

  @Override
  public List<FileColumn> columns() {
    return columns;
  }

  @Override
  public int blockCount() {
    return catalog.size();
  }

  @Override
  public long rows(int block) {
    return catalog.rows(block);
  }

  @Override
  public long decodedBytes(int block, int column) {
    return catalog.decodedBytes(block, column);
  }

  @Override
  public boolean isSliceable(int block) {
    return catalog.codec(block) == Codec.NONE;
  }

  @Override
  public ColumnBounds bounds(int block, int column) {
    return catalog.bounds(block, column);
  }

  @Override
  public String boundsOrigin(int column) {
    return catalog.boundsOrigin(column);
  }

  @Override
  public long retainedBytes() {
    return 500
        + 250L * ArrowField.firstNodes(fields)[fields.size()]
        + catalog.retainedBytes()
        + dictionaries.retainedBytes();
  }

  @Override
  public FileBatches read(ByteSource source, ReadRequest request) throws IOException {
    if (source.length() != fileLength) {
      throw new IOException("Cannot read " + source.name() + ": it changed after it was opened");
    }
    long[] firstRows = new long[catalog.size() + 1];
    for (int block = 0; block < catalog.size(); block++) {
      firstRows[block + 1] = firstRows[block] + catalog.rows(block);
    }
    List<ReadRequest.Slice> slices =
        request.slices().stream().filter(slice -> slice.rows() > 0).toList();
    List<BatchHeader> headers =
        request.columns().isEmpty()
            ? List.of()
            : catalog.headers(source, slices.stream().map(ReadRequest.Slice::block).toList());
    ReadSession session = new ReadSession(source, dictionaries, request.caseSensitive());
    int[] firstNodes = ArrowField.firstNodes(fields);
    List<ColumnReader> readers = new ArrayList<>();
    for (ReadRequest.Column column : request.columns()) {
      ArrowField field = fields.get(column.index());
      readers.add(
          new ColumnInput(session, field.name())
              .reader(field, firstNodes[column.index()], column.type()));
    }
    if (!source.isLocal() && !readers.isEmpty()) {
      source.prefetch(Prefetch.ranges(readers, slices, headers));
    }
    return new ArrowBatches(session, readers, slices, headers, firstRows, request.batchRows());
  }
}
