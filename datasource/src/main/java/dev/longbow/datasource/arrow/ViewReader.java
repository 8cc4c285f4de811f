package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** String and binary views: 16 bytes a row, holding a short value or pointing to a long one. */
final class ViewReader extends ColumnReader {
  private static final int VIEW = 16;
  private static final int INLINE = 12;

  /** Shared by the data buffers, of which there may be thousands. */
  private final Window window;

  private final List<BodyBuffer> data = new ArrayList<>();
  private int dataCount;

  ViewReader(Spec spec) {
    super(spec);
    window = input.session().newWindow();
  }

  @Override
  void bind(BatchHeader header) {
    super.bind(header);
    int first = header.firstBuffer(node) + 2;
    dataCount = header.firstBuffer(node + 1) - first;
    for (int i = 0; i < dataCount; i++) {
      if (i == data.size()) {
        data.add(new BodyBuffer(input, window));
      }
      data.get(i).bind(header, first + i);
    }
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    byte[] views = buffer(1).packed(rows, VIEW, VIEW, temporary);
    int[] offsets = into.ints(count + 1);
    long total = 0;
    for (int i = 0; i < count; i++) {
      offsets[i] = (int) total;
      total += isNull(nulls, i) ? 0 : checkedSize(views, i * VIEW);
    }
    if (total > Limits.ARRAY_BYTES) {
      throw input.damage("the values of one batch take over 2 GiB");
    }
    offsets[count] = (int) total;
    byte[] bytes = into.bytes((int) total);
    long previous = 0;
    int inOrder = 0;
    for (int i = 0; i < count; i++) {
      int size = offsets[i + 1] - offsets[i];
      if (size <= INLINE) {
        BytesVector.copyValue(views, i * VIEW + 4, bytes, offsets[i], size);
      } else {
        int index = Words.getInt(views, i * VIEW + 8);
        int offset = Words.getInt(views, i * VIEW + 12);
        // Views may point anywhere: read ahead only while they move forward in short steps.
        long place = ((long) index << 32) + offset;
        inOrder = place >= previous && place - previous <= BodyBuffer.GAP ? inOrder + 1 : 0;
        previous = place + size;
        data.get(index).copyValue(offset, size, inOrder >= 4, bytes, offsets[i]);
      }
    }
    return new BytesVector(type, count, offsets, bytes, nulls);
  }

  private int checkedSize(byte[] views, int at) throws IOException {
    int size = Words.getInt(views, at);
    if (size < 0 || size > INLINE) {
      int index = Words.getInt(views, at + 8);
      int offset = Words.getInt(views, at + 12);
      if ((size | index | offset) < 0 || index >= dataCount) {
        throw input.damage("a view points outside the data");
      }
      data.get(index).require((long) offset + size);
    }
    return size;
  }

  /** Many views may point to the same bytes, so the size of the data says nothing. */
  @Override
  double weighContents(long first, long count) throws IOException {
    double total = 0;
    for (long done = 0; dataCount > 0 && done < count; done += WEIGHED_AT_ONCE) {
      Rows some = Rows.range(first + done, (int) Math.min(WEIGHED_AT_ONCE, count - done));
      boolean[] nulls = readNulls(some, temporary);
      byte[] views = buffer(1).packed(some, VIEW, VIEW, temporary);
      long sum = 0;
      for (int i = 0; i < some.count(); i++) {
        sum += isNull(nulls, i) ? 0 : Math.max(0, Words.getInt(views, i * VIEW));
      }
      total += sum;
    }
    return total;
  }
}
