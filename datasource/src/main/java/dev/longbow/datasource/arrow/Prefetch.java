package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource.Range;
import dev.longbow.datasource.format.ReadRequest;
import java.util.ArrayList;
import java.util.List;

/** Works out from headers alone which bytes a read will want, in the order that it wants them. */
final class Prefetch {
  /** A large batch is announced in steps, so that all its columns arrive together. */
  private static final long STEP_BYTES = 8 << 20;

  private final List<Range> ranges = new ArrayList<>();
  private final List<Range> buffers = new ArrayList<>();

  private Prefetch() {}

  static List<Range> ranges(
      List<ColumnReader> readers, List<ReadRequest.Slice> slices, List<BatchHeader> headers) {
    Prefetch plan = new Prefetch();
    for (int i = 0; i < slices.size(); i++) {
      plan.buffers.clear();
      for (ColumnReader reader : readers) {
        reader.listBuffers(headers.get(i), plan.buffers);
      }
      plan.add(slices.get(i), headers.get(i));
    }
    return plan.ranges;
  }

  /** Takes rows to be spread evenly over a buffer; where they are not, a read fetches the rest. */
  private void add(ReadRequest.Slice slice, BatchHeader header) {
    if (header.isCompressed()) {
      buffers.stream().filter(buffer -> buffer.length() > 0).forEach(ranges::add);
      return;
    }
    double from = (double) slice.firstRow() / header.rows();
    double share = (double) slice.rows() / header.rows();
    long steps = 1 + (long) (share * buffers.stream().mapToLong(Range::length).sum()) / STEP_BYTES;
    for (long step = 0; step < steps; step++) {
      for (Range buffer : buffers) {
        long start = (long) (buffer.length() * (from + share * step / steps));
        long end = (long) (buffer.length() * (from + share * (step + 1) / steps));
        start = Math.max(0, step == 0 ? start - WindowPool.LARGEST : start);
        end = Math.min(buffer.length(), step == steps - 1 ? end + WindowPool.LARGEST : end);
        if (end > start) {
          ranges.add(new Range(buffer.offset() + start, end - start));
        }
      }
    }
  }
}
