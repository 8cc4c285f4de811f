package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.io.FileAccess;
import dev.longbow.datasource.io.Parallel;
import dev.longbow.datasource.listing.ReadOptions;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.scan.Selection.Kept;
import dev.longbow.datasource.scan.Split.Piece;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Cuts the rows to read, in order, into splits of equal cost: one for each core, or as many rounds
 * of that as the largest size demands. Costs are in decoded bytes.
 */
final class SplitPlanner {
  /** Less than this is read in about the time that it takes to start a task. */
  private static final long MIN_SPLIT_BYTES = 1L << 20;

  private static final long MAX_SPLIT_BYTES = 512L << 20;
  private static final long LOCAL_OPEN_BYTES = 32L << 10;
  private static final long REMOTE_OPEN_BYTES = 1L << 20;

  /** Both sides of a cut fetch the pages around it, which only a large block makes up for. */
  private static final double MIN_REMOTE_CUT_BYTES = 8 << 20;

  /** Cuts inside a block fall on whole words of a validity bitmap. */
  private static final int ROW_ALIGNMENT = 64;

  private final double target;
  private final int count;
  private final List<List<Piece>> splits = new ArrayList<>();
  private final List<Long> offsets = new ArrayList<>();
  private List<Slice> open = new ArrayList<>();
  private int openSplit = -1;
  private int lastSplit = -1;
  private double position;

  private SplitPlanner(double total, int count) {
    this.target = total / count;
    this.count = count;
  }

  static List<Split> plan(List<Kept> files, TableFiles table) {
    double total = 0;
    for (Kept file : files) {
      total += openCost(file);
      for (Slice slice : file.slices()) {
        total += rowCost(file, slice) * slice.rows();
      }
    }
    SplitPlanner planner = new SplitPlanner(total, splitCount(total, table.options()));
    files.forEach(planner::add);
    return planner.located(table.access());
  }

  private static int splitCount(double total, ReadOptions options) {
    SQLConf conf = options.conf();
    int cores =
        conf.filesMinPartitionNum().isDefined()
            ? (Integer) conf.filesMinPartitionNum().get()
            : options.context().defaultParallelism();
    long largest =
        conf.contains(SQLConf.FILES_MAX_PARTITION_BYTES().key())
            ? conf.filesMaxPartitionBytes()
            : MAX_SPLIT_BYTES;
    double needed = Math.ceil(total / largest);
    double count =
        needed > cores
            ? Math.ceil(needed / cores) * cores
            : Math.max(needed, Math.min(cores, Math.floor(total / MIN_SPLIT_BYTES)));
    if (conf.filesMaxPartitionNum().isDefined()) {
      count = Math.min(count, (Integer) conf.filesMaxPartitionNum().get());
    }
    return (int) Math.max(1, count);
  }

  private static long openCost(Kept file) {
    return file.bound().file().isLocal() ? LOCAL_OPEN_BYTES : REMOTE_OPEN_BYTES;
  }

  private static double rowCost(Kept file, Slice slice) {
    BoundFile bound = file.bound();
    return 1 + (double) bound.decodedBytes(slice.block()) / bound.layout().rows(slice.block());
  }

  private void add(Kept file) {
    position += openCost(file);
    double smallestToCut =
        Math.max(target / 16, file.bound().file().isLocal() ? 0 : MIN_REMOTE_CUT_BYTES);
    boolean first = true;
    for (Slice slice : file.slices()) {
      double rowCost = rowCost(file, slice);
      boolean cuts =
          rowCost * slice.rows() > smallestToCut
              && file.bound().layout().isSliceable(slice.block());
      long done = 0;
      while (done < slice.rows()) {
        long rows = slice.rows() - done;
        int split = splitAt(position + (cuts ? 0 : rows * rowCost / 2));
        if (cuts && split < count - 1) {
          long room = (long) (((split + 1) * target - position) / rowCost);
          rows = Math.min(rows, (room / ROW_ALIGNMENT + 1) * ROW_ALIGNMENT);
        }
        if (split != openSplit && !open.isEmpty()) {
          endPiece(file, first, false);
          first = false;
        }
        openSplit = split;
        open.add(new Slice(slice.block(), done, rows));
        position += rows * rowCost;
        done += rows;
      }
    }
    endPiece(file, first, true);
  }

  private int splitAt(double at) {
    return (int) Math.min(count - 1, at / target);
  }

  private void endPiece(Kept file, boolean first, boolean last) {
    BoundFile bound = file.bound();
    if (openSplit != lastSplit) {
      splits.add(new ArrayList<>());
      offsets.add(bound.file().length() / bound.layout().blockCount() * open.get(0).block());
      lastSplit = openSplit;
    }
    splits
        .get(splits.size() - 1)
        .add(new Piece(bound.file(), bound.constants(), Piece.pack(open), first, last));
    open = new ArrayList<>();
  }

  /** Each split prefers the machines that store about where it starts. */
  private List<Split> located(FileAccess access) {
    List<Integer> indexes = IntStream.range(0, splits.size()).boxed().toList();
    boolean asks = splits.stream().anyMatch(split -> split.get(0).file().isOnHdfs());
    try {
      return Parallel.map(
          indexes,
          asks ? FileAccess.threadsFor(indexes.size(), false) : 1,
          i -> new Split(splits.get(i), access.hosts(splits.get(i).get(0).file(), offsets.get(i))));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
