package dev.longbow.datasource.scan;

import dev.longbow.core.expr.Expr;
import dev.longbow.datasource.format.FileLayout;
import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.listing.Footers;
import dev.longbow.datasource.listing.ListedFile;
import dev.longbow.datasource.listing.TableFiles;
import dev.longbow.datasource.prune.Pruning;
import dev.longbow.datasource.scan.Candidates.Candidate;
import dev.longbow.datasource.schema.ColumnConflict;
import dev.longbow.datasource.schema.FileBinding;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The blocks of some files that a filter has not ruled out. */
final class Selection {

  private static final int MAX_FILES_FOR_BLAME = 100;

  /** The rows to read of one file. */
  record Kept(BoundFile bound, List<Slice> slices) {}

  private final List<Kept> kept = new ArrayList<>();
  private final ScanCounts counts = new ScanCounts();
  private final Binder binder;
  private final Pruning pruning;
  private final long limit;
  private long rows;
  private long decodedBytes;

  /** Reads footers until the limit's rows are found, or all of them. */
  Selection(Candidates candidates, List<ScanColumn> columns, List<Expr> filters, long limit) {
    this.binder = new Binder(columns, candidates.table().options().caseSensitive());
    this.pruning = new Pruning(filters);
    this.limit = limit;
    List<Candidate> files = candidates.files();
    int at = 0;
    while (at < files.size() && rows < limit) {
      int end = limit == Long.MAX_VALUE ? files.size() : (int) Math.min(files.size(), 1 + 4L * at);
      addAll(candidates, files.subList(at, end), columns);
      at = end;
    }
    counts.add(ScanMetric.FILES_SKIPPED, (long) candidates.skipped() + files.size() - at);
  }

  private void addAll(Candidates candidates, List<Candidate> files, List<ScanColumn> columns) {
    TableFiles table = candidates.table();
    Footers footers = Footers.read(table, files.stream().map(Candidate::listed).toList());
    footers.excuse(table.options().tolerance()).forEach(counts::add);
    Iterator<Candidate> remaining = files.iterator();
    for (Footers.Described described : footers.files()) {
      Candidate file = remaining.next();
      while (!file.listed().equals(described.listed())) {
        file = remaining.next();
      }
      try {
        add(
            binder.bind(
                file.listed().file(), described.layout(), candidates.constants(columns, file)));
      } catch (ColumnConflict conflict) {
        throw withOtherFile(conflict, table);
      }
    }
  }

  private void add(BoundFile file) {
    List<Slice> slices = new ArrayList<>();
    FileLayout layout = file.layout();
    for (int block = 0; block < layout.blockCount(); block++) {
      long wanted = Math.min(layout.rows(block), limit - rows);
      if (wanted > 0 && pruning.mayMatch(file.evidence(block))) {
        slices.add(new Slice(block, 0, wanted));
        rows += wanted;
        decodedBytes += (long) (file.decodedBytes(block) * ((double) wanted / layout.rows(block)));
      }
    }
    counts.add(ScanMetric.BATCHES_SKIPPED, (long) layout.blockCount() - slices.size());
    if (slices.isEmpty()) {
      counts.add(ScanMetric.FILES_SKIPPED, 1);
    } else {
      kept.add(new Kept(file, slices));
    }
  }

  /** Looks for a file that has the table's type, so that the error can name both. */
  private static ColumnConflict withOtherFile(ColumnConflict conflict, TableFiles table) {
    List<ListedFile> some = table.files().stream().limit(MAX_FILES_FOR_BLAME).toList();
    boolean caseSensitive = table.options().caseSensitive();
    for (Footers.Described file : Footers.read(table, some).files()) {
      String path = file.listed().file().path();
      if (new FileBinding(file.layout().columns(), path, caseSensitive).holds(conflict.wanted())) {
        return conflict.against(path);
      }
    }
    return conflict;
  }

  List<Kept> kept() {
    return kept;
  }

  ScanCounts counts() {
    return counts;
  }

  long rows() {
    return rows;
  }

  long decodedBytes() {
    return decodedBytes;
  }
}
