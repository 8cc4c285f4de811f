package dev.longbow.datasource.arrow;

import static dev.longbow.datasource.arrow.Flatbuffer.check;
import static dev.longbow.datasource.arrow.Flatbuffer.required;

import dev.longbow.datasource.arrow.ArrowField.Kind;
import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * The metadata of one batch, checked against its schema and its body. Nodes are numbered depth
 * first.
 */
final class BatchHeader {
  private static final String MISMATCH = "does not match the schema";

  private final MessageBlock block;
  private final long rows;
  private final Codec codec;
  private final long[] lengths;
  private final long[] nullCounts;
  private final int[] firstBuffers;
  private final long[] bufferOffsets;
  private final long[] bufferLengths;

  private BatchHeader(Flatbuffer in, MessageBlock block, RecordBatch batch) {
    this.block = block;
    rows = batch.length();
    check(rows >= 0 && rows <= Limits.BATCH_ROWS, "has a row count outside 0 to 2^31 - 1");
    BodyCompression compression = batch.compression();
    codec = compression == null ? Codec.NONE : Codec.ofId(compression.codec());
    lengths = new long[in.count(batch.nodesLength(), 16)];
    nullCounts = new long[lengths.length];
    firstBuffers = new int[lengths.length + 1];
    FieldNode node = new FieldNode();
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = batch.nodes(node, i).length();
      nullCounts[i] = node.nullCount();
      // Small enough that a length times a value's width cannot overflow.
      check(lengths[i] >= 0 && lengths[i] < 1L << 56, "has an impossible array length");
      check(nullCounts[i] >= -1 && nullCounts[i] <= lengths[i], "has an impossible null count");
    }
    bufferOffsets = new long[in.count(batch.buffersLength(), 16)];
    bufferLengths = new long[bufferOffsets.length];
    Buffer buffer = new Buffer();
    for (int i = 0; i < bufferOffsets.length; i++) {
      long length = batch.buffers(buffer, i).length();
      long offset = length == 0 ? 0 : buffer.offset();
      check(
          offset >= 0 && length >= 0 && length <= block.bodyLength() - offset,
          "has a buffer outside its body");
      bufferOffsets[i] = block.bodyOffset() + offset;
      bufferLengths[i] = length;
    }
  }

  static BatchHeader read(ByteSource source, MessageBlock block, List<ArrowField> fields)
      throws IOException {
    return Flatbuffer.parse(
        source,
        describe(block.offset()),
        block.readMetadata(source),
        in -> parse(in, block, fields));
  }

  static String describe(long offset) {
    return "the message at byte " + offset;
  }

  /** Parses a RecordBatch message, or the batch inside a DictionaryBatch message. */
  static BatchHeader parse(Flatbuffer in, MessageBlock block, List<ArrowField> fields) {
    Message message = in.message();
    RecordBatch batch;
    if (message.headerType() == MessageHeader.DictionaryBatch) {
      batch = required(((DictionaryBatch) required(message.header(new DictionaryBatch()))).data());
    } else {
      check(message.headerType() == MessageHeader.RecordBatch, "is not a batch");
      batch = (RecordBatch) required(message.header(new RecordBatch()));
    }
    BatchHeader header = new BatchHeader(in, block, batch);
    Walk walk = header.new Walk(batch, message.version() == MetadataVersion.V4);
    for (ArrowField field : fields) {
      check(walk.visit(field) == header.rows, "has a column whose length is not the batch's");
    }
    check(walk.node == header.lengths.length, MISMATCH);
    check(header.firstBuffers[walk.node] == header.bufferOffsets.length, MISMATCH);
    return header;
  }

  /** Deals the buffers out to the nodes. */
  private final class Walk {
    private final RecordBatch batch;
    private final boolean unionsHaveValidity;
    private int node;
    private int views;

    Walk(RecordBatch batch, boolean unionsHaveValidity) {
      this.batch = batch;
      this.unionsHaveValidity = unionsHaveValidity;
    }

    /** Returns the field's length. */
    long visit(ArrowField field) {
      int own = node++;
      check(own < lengths.length, MISMATCH);
      Kind kind = field.kind();
      long buffers = kind.buffers + (kind.isUnion() && unionsHaveValidity ? 1L : 0L);
      if (kind == Kind.VIEW && views < batch.variadicBufferCountsLength()) {
        buffers += batch.variadicBufferCounts(views++);
      }
      check(
          buffers >= kind.buffers && buffers <= bufferOffsets.length - firstBuffers[own], MISMATCH);
      firstBuffers[own + 1] = firstBuffers[own] + (int) buffers;
      if (kind.buffers >= 2 && !kind.isUnion() && !isCompressed()) {
        // Row counts answer count(*) with no read, so they must be backed by bytes.
        long needed =
            kind == Kind.BOOL
                ? (lengths[own] + 7) / 8
                : Math.multiplyExact(lengths[own], field.width());
        check(
            needed <= bufferLengths[firstBuffers[own] + 1], "has a buffer too short for its rows");
      }
      for (ArrowField child : field.inlineChildren()) {
        visit(child);
      }
      return lengths[own];
    }
  }

  MessageBlock block() {
    return block;
  }

  long rows() {
    return rows;
  }

  Codec codec() {
    return codec;
  }

  boolean isCompressed() {
    return codec != Codec.NONE;
  }

  long length(int node) {
    return lengths[node];
  }

  /** Negative if the writer did not count. */
  long nullCount(int node) {
    return nullCounts[node];
  }

  /** A node's buffers end where the next node's begin, also after the last node. */
  int firstBuffer(int node) {
    return firstBuffers[node];
  }

  /** From the start of the file. */
  long bufferOffset(int buffer) {
    return bufferOffsets[buffer];
  }

  long bufferLength(int buffer) {
    return bufferLengths[buffer];
  }

  long storedBytes(int firstNode, int endNode) {
    long total = 0;
    for (int buffer = firstBuffers[firstNode]; buffer < firstBuffers[endNode]; buffer++) {
      total += bufferLengths[buffer];
    }
    return total;
  }

  long retainedBytes() {
    return 200 + 20L * lengths.length + 16L * bufferOffsets.length;
  }
}
