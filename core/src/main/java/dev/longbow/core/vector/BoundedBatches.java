package dev.longbow.core.vector;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts up the batches that would be huge once their dictionaries and constants are spelt out. */
public final class BoundedBatches implements BatchStream {
  private final BatchStream input;
  private final Picker picker = new Picker();
  private @Nullable Batch whole;
  private RowWidths widths = new RowWidths(List.of());
  private int position;

  public BoundedBatches(BatchStream input) {
    this.input = input;
  }

  @Override
  public @Nullable Batch next() {
    if (whole == null || position == whole.rows()) {
      whole = input.next();
      position = 0;
      if (whole == null) {
        return null;
      }
      widths =
          new RowWidths(
              IntStream.range(0, whole.columnCount())
                  .mapToObj(whole::column)
                  .filter(DictionaryVector.class::isInstance)
                  .toList());
    }
    int start = position;
    position = widths.isNarrow() ? whole.rows() : start;
    for (long bytes = 0; position < whole.rows() && bytes < RowWidths.BYTES_PER_CHUNK; ) {
      bytes += widths.of(position++);
    }
    return picker.slice(whole, start, position - start);
  }
}
