package dev.longbow.cpu.view;

import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Tells when a dictionary has served enough rows for work on each of its entries to pay. */
public final class DictionaryUse {
  private @Nullable Vector dictionary;
  private long rows;
  private boolean prepared;

  /** Counts the vector's rows, and says whether to work on its entries in place of them. */
  public boolean pays(DictionaryVector vector) {
    if (!vector.dictionary().equals(dictionary)) {
      dictionary = vector.dictionary();
      rows = 0;
      prepared = false;
    }
    rows += vector.size();
    return rows >= vector.dictionary().size();
  }

  /** True once for each dictionary that pays: what was cached is then for another. */
  public boolean isNew() {
    boolean first = !prepared;
    prepared = true;
    return first;
  }
}
