package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.arrow.ArrowField.Kind;
import java.io.IOException;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/** Lists with offsets, lists of a fixed size, and maps. */
final class ListReader extends ColumnReader {
  private final ColumnReader elements;

  /** Null for a fixed size. */
  private final @Nullable Offsets offsets;

  ListReader(Spec spec) {
    super(spec);
    Spec child =
        new Spec(input, field.children().get(0), node + 1, Storage.childTypes(type).get(0));
    elements =
        adopt(
            type instanceof MapType
                ? StructReader.byPosition(child)
                : input.reader(child.field(), child.node(), child.type()));
    offsets = field.kind() == Kind.FIXED_LIST ? null : new Offsets(input, buffer(1), field.width());
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    int[] picks = rows.picks();
    if (picks != null) {
      return read(rows.cover(), temporary.child(0)).take(picks, count, nulls, into);
    }
    int[] fences = into.ints(count + 1);
    long first = offsets == null ? fence(rows.first()) : offsets.readRun(rows, true, into);
    for (int i = 0; offsets == null && i <= count; i++) {
      fences[i] = i * field.width();
    }
    Vector values = elements.read(Rows.range(first, fences[count]), into.child(0));
    if (type instanceof MapType) {
      checkKeys(((StructVector) values).getChild(0), fences, count, nulls);
    }
    return new ListVector(type, count, fences, values, nulls);
  }

  private void checkKeys(Vector keys, int[] fences, int count, boolean @Nullable [] nulls)
      throws IOException {
    for (int row = 0; keys.nulls() != null && row < count; row++) {
      for (int entry = fences[row]; !isNull(nulls, row) && entry < fences[row + 1]; entry++) {
        if (keys.isNullAt(entry)) {
          throw input.damage("a map has a null key");
        }
      }
    }
  }

  private long fence(long row) throws IOException {
    if (offsets != null) {
      return offsets.at(row);
    }
    if (row > Long.MAX_VALUE / Math.max(1, field.width())) {
      throw input.damage("a list has more elements than an array can");
    }
    return row * field.width();
  }

  @Override
  double weighContents(long first, long count) throws IOException {
    long start = fence(first);
    return elements.weigh(start, fence(first + count) - start);
  }
}
