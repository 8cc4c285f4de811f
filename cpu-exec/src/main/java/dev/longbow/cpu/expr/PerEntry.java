package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.cpu.view.DictionaryUse;
import dev.longbow.cpu.view.Vectors;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression of one column that cannot fail, evaluated once for each dictionary entry. */
final class PerEntry implements Node {
  private final Expr.Column column;
  private final Node inner;
  private final DictionaryUse use = new DictionaryUse();

  /** The result for each entry, and last for null. */
  private @Nullable Vector results;

  private boolean anyEntryNull;

  PerEntry(Expr.Column column, Node inner) {
    this.column = column;
    this.inner = inner;
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    Vector looked = lookUp(input, into);
    return looked == null ? inner.evaluate(input, into) : looked;
  }

  @Override
  public Matches match(Batch input, Scratch into) {
    Vector looked = lookUp(input, into.child(0));
    return looked == null
        ? inner.match(input, into)
        : Matches.of((IntVector) looked.flat(into.child(1)), into.child(2));
  }

  private @Nullable Vector lookUp(Batch input, Scratch into) {
    if (!(input.column(column.ordinal()) instanceof DictionaryVector encoded)
        || !use.pays(encoded)) {
      return null;
    }
    if (use.isNew() || results == null) {
      results = evaluateEntries(encoded.dictionary());
    }
    int count = encoded.size();
    int[] ids = encoded.ids();
    boolean[] nulls = encoded.nulls();
    if (nulls != null) {
      int ofNull = results.size() - 1;
      ids = into.ints(count);
      for (int i = 0; i < count; i++) {
        ids[i] = nulls[i] ? ofNull : encoded.ids()[i];
      }
    }
    if (results instanceof ListVector || results instanceof StructVector) {
      return results.take(ids, count, into.child(0));
    }
    boolean[] flags = nulls == null && !anyEntryNull ? null : results.nulls();
    return new DictionaryVector(count, ids, results, Vectors.gather(flags, ids, count, into));
  }

  private Vector evaluateEntries(Vector dictionary) {
    VectorBuilder entries = new VectorBuilder(column.type());
    entries.append(Vectors.with(dictionary, dictionary.size(), null));
    entries.appendNull();
    Batch batch =
        Batch.of(entries.size(), Collections.nCopies(column.ordinal() + 1, entries.build()));
    Vector values = inner.evaluate(batch, new Scratch());
    anyEntryNull = IntStream.range(0, dictionary.size()).anyMatch(values::isNullAt);
    VectorBuilder kept = new VectorBuilder(values.dataType());
    kept.append(values);
    return kept.build();
  }
}
