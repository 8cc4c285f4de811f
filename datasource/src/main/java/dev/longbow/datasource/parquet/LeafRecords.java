package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Scratch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The levels and values of one leaf of a nested column, a batch of whole rows at a time. */
final class LeafRecords {
  private static final int MAX_SLOTS = 1 << 27;
  private static final int STEP = 1024;

  final LeafPages pages;
  int[] repetition = {};
  int[] definition = {};
  int slots;

  private final Scratch scratch = new Scratch();
  private final int[] peeked = new int[STEP];
  private Values values;
  private @Nullable Page page;

  /** The next slot of the page, and how many rows have started before it. */
  private int slot;

  private long rowsStarted;
  private boolean withinRow;

  LeafRecords(LeafPages pages) {
    this.pages = pages;
    this.values = new Values(pages.leaf().type());
  }

  Values values() {
    return values;
  }

  void restart() {
    startAt(0);
  }

  private void startAt(long row) {
    dropPage();
    rowsStarted = row;
    withinRow = false;
  }

  private void dropPage() {
    if (page != null) {
      pages.release(page);
      page = null;
    }
  }

  void read(long firstRow, int rows) throws IOException {
    long landed = pages.jumpTo(firstRow);
    if (landed >= 0) {
      startAt(landed);
    }
    advance(firstRow, false);
    slots = 0;
    values = new Values(pages.leaf().type(), scratch, rows);
    advance(firstRow + rows, true);
  }

  /** Moves to where row {@code endRow} starts. Without an index a row may span pages. */
  private void advance(long endRow, boolean keep) throws IOException {
    boolean repeated = pages.leaf().maxRepetition() > 0;
    while (true) {
      if (page == null || slot == page.slots()) {
        dropPage();
        if (rowsStarted == endRow && !(repeated && pages.mayContinueRow())) {
          return;
        }
        page = pages.next();
        slot = 0;
      }
      int end;
      if (repeated) {
        page.load();
        end = findRow(page, endRow);
      } else {
        end = slot + (int) Math.min(page.slots() - slot, endRow - rowsStarted);
        rowsStarted += end - slot;
      }
      if (keep && end > slot) {
        keep(page, end);
      }
      slot = end;
      if (slot < page.slots()) {
        return;
      }
    }
  }

  /** The slot at which a row starts, or the page's end. */
  private int findRow(Page current, long row) {
    for (int at = slot; at < current.slots(); ) {
      int count = Math.min(STEP, current.slots() - at);
      current.repetition.read(at, count, peeked, 0);
      for (int i = 0; i < count; i++) {
        if (peeked[i] != 0) {
          Damage.unless(withinRow, "its first value continues a row that never started");
        } else if (rowsStarted == row) {
          return at + i;
        } else {
          rowsStarted++;
          withinRow = true;
        }
      }
      at += count;
    }
    return current.slots();
  }

  private void keep(Page current, int end) throws IOException {
    int count = end - slot;
    Damage.unless(
        count <= MAX_SLOTS - slots, "one batch of it is over the limit of 134,217,728 values");
    current.load();
    repetition = Values.moved(repetition, scratch.child(1).ints(slots + count), slots);
    definition = Values.moved(definition, scratch.child(2).ints(slots + count), slots);
    current.repetition.read(slot, count, repetition, slots);
    current.definition.read(slot, count, definition, slots);
    slots += count;
    int firstValue = current.valuesBefore(slot);
    current.read(Selection.all(firstValue, current.valuesBefore(end) - firstValue), values);
  }
}
