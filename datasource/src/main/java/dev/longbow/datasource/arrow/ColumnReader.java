package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Turns one array of batch after batch into vectors. */
abstract class ColumnReader {
  /** Which array to read, and as what. */
  record Spec(ColumnInput input, ArrowField field, int node, DataType type) {}

  /** Rows that certainly take less than this are not worth weighing one by one. */
  static final long SMALL_BYTES = 16 << 20;

  /** Weighing a long run of rows reads this many at a time. */
  static final int WEIGHED_AT_ONCE = 8192;

  final ColumnInput input;
  final ArrowField field;
  final int node;
  final DataType type;

  /** For what does not outlive a call. */
  final Scratch temporary = new Scratch();

  /** In Arrow's order: validity first. */
  private final BodyBuffer[] buffers;

  private final List<ColumnReader> children = new ArrayList<>();
  private long length;
  private long nullCount;
  private long weightLimit;

  ColumnReader(Spec spec) {
    input = spec.input();
    field = spec.field();
    node = spec.node();
    type = spec.type();
    buffers = new BodyBuffer[field.kind().buffers];
    Arrays.setAll(buffers, unused -> new BodyBuffer(input, input.session().newWindow()));
  }

  /** Has a reader of the same batches follow this one. */
  final ColumnReader adopt(ColumnReader child) {
    children.add(child);
    return child;
  }

  final BodyBuffer buffer(int index) {
    return buffers[index];
  }

  /** The rows of the current array. */
  final long length() {
    return length;
  }

  /** The most that one value of the current batch may weigh. */
  final long weightLimit() {
    return weightLimit;
  }

  /** Moves to a batch, reading nothing. */
  void bind(BatchHeader header) {
    length = header.length(node);
    weightLimit = Limits.decodedBytes(header.block().bodyLength(), header.isCompressed());
    int first = header.firstBuffer(node);
    for (int i = 0; i < buffers.length; i++) {
      buffers[i].bind(header, first + i);
    }
    nullCount = buffers.length == 0 ? 0 : header.nullCount(node);
    for (ColumnReader child : children) {
      child.bind(header);
    }
  }

  /** Adds what reading a whole batch would touch, each range in the order of the rows. */
  final void listBuffers(BatchHeader header, List<Range> ranges) {
    int first = header.firstBuffer(node);
    for (int i = header.nullCount(node) == 0 ? 1 : 0; i < buffers.length; i++) {
      ranges.add(new Range(header.bufferOffset(first + i), header.bufferLength(first + i)));
    }
    // The data buffers of views follow one another, and are filled one after another.
    long start = Long.MAX_VALUE;
    long end = 0;
    for (int i = first + buffers.length; i < header.firstBuffer(node + 1); i++) {
      if (header.bufferLength(i) > 0) {
        start = Math.min(start, header.bufferOffset(i));
        end = Math.max(end, header.bufferOffset(i) + header.bufferLength(i));
      }
    }
    if (end > start) {
      ranges.add(new Range(start, end - start));
    }
    children.forEach(child -> child.listBuffers(header, ranges));
  }

  /** The result lives in {@code into}, or in a decompressed buffer of the current batch. */
  final Vector read(Rows rows, Scratch into) throws IOException {
    return read(rows, null, into);
  }

  /** Reads a struct's field. Under a null struct it may hold anything, so it counts as null. */
  final Vector read(Rows rows, boolean @Nullable [] parentNulls, Scratch into) throws IOException {
    if (rows.count() == 0) {
      return new VectorBuilder(type).build();
    }
    checkRows(rows.first(), rows.end() - rows.first());
    boolean[] nulls = readNulls(rows, into);
    if (parentNulls != null && nulls == null) {
      nulls = into.nulls(rows.count());
      System.arraycopy(parentNulls, 0, nulls, 0, rows.count());
    } else if (parentNulls != null && nulls != null) {
      for (int i = 0; i < rows.count(); i++) {
        nulls[i] |= parentNulls[i];
      }
    }
    return decode(rows, nulls, into);
  }

  /** False only if the current array certainly has no null. */
  boolean mayHaveNulls() throws IOException {
    return buffers.length == 0 || nullCount != 0;
  }

  final boolean @Nullable [] readNulls(Rows rows, Scratch into) throws IOException {
    boolean hasNulls = nullCount > 0 || (nullCount < 0 && buffers[0].length() > 0);
    return hasNulls ? buffers[0].clearBits(rows, temporary, into) : null;
  }

  /** Reads at least one row. The nulls are in {@code into} and may be changed. */
  abstract Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException;

  /** About how many bytes a run of rows takes once decoded; asked before it is read. */
  final double weigh(long first, long count) throws IOException {
    if (count == 0) {
      return 0;
    }
    checkRows(first, count);
    return 8.0 * count + weighContents(first, count);
  }

  /** What at least one row takes beyond a word each. */
  double weighContents(long first, long count) throws IOException {
    return 0;
  }

  final void checkWeight(double weight, long limit, String what) throws IOException {
    if (weight > limit) {
      throw input.damage(
          what + " would take over " + (limit >> 20) + " MiB, the limit for a batch of this size");
    }
  }

  private void checkRows(long first, long count) throws IOException {
    if (first < 0 || count < 0 || count > length - first) {
      throw input.damage("an offset points outside its array");
    }
  }

  final ArithmeticException outOfRange(Object stored) {
    return new ArithmeticException(
        input.describe(
            "the "
                + field.storedType()
                + " value "
                + stored
                + " is out of range for "
                + type.sql()));
  }

  static boolean isNull(boolean @Nullable [] nulls, int row) {
    return nulls != null && nulls[row];
  }
}
