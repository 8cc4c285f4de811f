package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.DictionaryVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Dictionary-encoded arrays. Flat values stay encoded, with one dictionary for as long as it holds.
 */
final class DictionaryReader extends ColumnReader {
  private final ArrowField index;
  private final ArrowField valueField;
  private final ColumnReader valueReader;
  private final boolean flat;
  private List<MessageBlock> parts = List.of();
  private @Nullable Entries entries;

  /**
   * A loaded dictionary.
   *
   * @param values never empty, so that null rows have an entry to point to
   * @param size how many entries the file defines
   * @param heaviest what the largest entry takes
   */
  private record Entries(Vector values, int size, long heaviest) {}

  DictionaryReader(Spec spec) {
    super(spec);
    index = field.children().get(0);
    valueField = field.children().get(1);
    valueReader = input.reader(valueField, 0, type);
    flat = Storage.of(type) != Storage.LIST && Storage.of(type) != Storage.STRUCT;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The index has one list for each version.
  void bind(BatchHeader header) {
    super.bind(header);
    List<MessageBlock> current =
        input.session().dictionaries().find(field.dictionaryId(), header.block().offset());
    if (current != parts) {
      parts = current;
      entries = null;
    }
  }

  private Entries entries() throws IOException {
    if (entries == null) {
      entries = load();
    }
    return entries;
  }

  private Entries load() throws IOException {
    VectorBuilder builder = new VectorBuilder(type);
    double weight = 0;
    long bodies = 0;
    for (MessageBlock part : parts) {
      ByteSource source = input.session().source();
      source.prefetch(
          List.of(new ByteSource.Range(part.offset(), part.metadataLength() + part.bodyLength())));
      BatchHeader header = BatchHeader.read(source, part, List.of(valueField));
      valueReader.bind(header);
      weight += valueReader.weigh(0, header.rows());
      bodies += part.bodyLength();
      checkWeight(weight, Limits.decodedBytes(bodies, header.isCompressed()), "the dictionary");
      builder.append(valueReader.read(Rows.range(0, (int) header.rows()), new Scratch()));
    }
    int size = builder.size();
    if (size == 0) {
      builder.appendNull();
    }
    Vector values = builder.build();
    long heaviest = 0;
    for (int entry = 0; entry < size; entry++) {
      heaviest = Math.max(heaviest, VectorSize.of(values, entry, 1));
    }
    return new Entries(values, size, heaviest);
  }

  @Override
  Vector decode(Rows rows, boolean @Nullable [] nulls, Scratch into) throws IOException {
    int count = rows.count();
    Entries dictionary = entries();
    int[] ids = IntegerReader.ints(buffer(1), index, rows, temporary, flat ? into : temporary);
    for (int i = 0; nulls != null && i < count; i++) {
      ids[i] = nulls[i] ? 0 : ids[i];
    }
    int last = dictionary.values().size() - 1;
    int negative = 0;
    for (int i = 0; i < count; i++) {
      negative |= ids[i] | (last - ids[i]);
    }
    for (int i = 0; dictionary.size() == 0 && i < count; i++) {
      negative |= isNull(nulls, i) ? 0 : -1;
    }
    if (negative < 0) {
      throw input.damage(
          "an index lies outside its dictionary of " + dictionary.size() + " entries");
    }
    boolean[] allNulls = nulls;
    boolean[] nullEntries = dictionary.values().nulls();
    if (nullEntries != null) {
      allNulls = nulls == null ? into.nulls(count) : nulls;
      for (int i = 0; i < count; i++) {
        allNulls[i] = isNull(nulls, i) || nullEntries[ids[i]];
      }
    }
    return flat
        ? new DictionaryVector(count, ids, dictionary.values(), allNulls)
        : dictionary.values().take(ids, count, allNulls, into);
  }

  @Override
  boolean mayHaveNulls() throws IOException {
    return super.mayHaveNulls() || entries().values().nulls() != null;
  }

  /** Counts the values, not the numbers: whoever takes the batch may have to decode it. */
  @Override
  double weighContents(long first, long count) throws IOException {
    Entries dictionary = entries();
    if ((double) count * dictionary.heaviest() <= SMALL_BYTES) {
      return 0;
    }
    double total = 0;
    for (long done = 0; done < count; done += WEIGHED_AT_ONCE) {
      Rows some = Rows.range(first + done, (int) Math.min(WEIGHED_AT_ONCE, count - done));
      boolean[] nulls = readNulls(some, temporary);
      int[] ids = IntegerReader.ints(buffer(1), index, some, temporary, temporary);
      for (int i = 0; i < some.count(); i++) {
        if (!isNull(nulls, i) && ids[i] >= 0 && ids[i] < dictionary.size()) {
          total += VectorSize.of(dictionary.values(), ids[i], 1);
        }
      }
    }
    return total;
  }
}
