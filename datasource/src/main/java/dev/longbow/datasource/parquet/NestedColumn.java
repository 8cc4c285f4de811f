package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Constant;
import dev.longbow.core.vector.ListVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.StructVector;
import dev.longbow.core.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A list, map or struct column, assembled from the levels of the leaves that are asked for. */
final class NestedColumn implements ColumnReader {
  private static final String DISAGREEMENT = "its levels contradict one another";

  /**
   * A vector to build.
   *
   * @param node null for a field that the file lacks
   * @param guide a leaf below it, whose levels tell its nulls and lengths
   */
  private record Part(
      DataType type,
      @Nullable Node node,
      LeafRecords guide,
      List<Part> children,
      Scratch scratch) {}

  private final PageFile file;
  private final boolean caseSensitive;
  private final List<LeafRecords> records = new ArrayList<>();
  private final Part root;

  NestedColumn(Node node, DataType type, boolean caseSensitive, PageFile file) {
    this.file = file;
    this.caseSensitive = caseSensitive;
    this.root = plan(node, type, false);
  }

  private Part plan(Node node, DataType type, boolean byPosition) {
    List<DataType> types = Storage.childTypes(type);
    List<@Nullable Part> found = new ArrayList<>();
    LeafRecords guide = null;
    for (int i = 0; i < types.size(); i++) {
      Node child =
          type instanceof StructType struct && !byPosition
              ? field(node, struct.fields()[i].name())
              : node.children().get(i);
      Part part = child == null ? null : plan(child, types.get(i), type instanceof MapType);
      found.add(part);
      guide = guide == null && part != null ? part.guide : guide;
    }
    if (guide == null) {
      guide = new LeafRecords(new LeafPages(node.firstLeaf(), file));
      records.add(guide);
    }
    List<Part> children = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Part part = found.get(i);
      children.add(
          part != null ? part : new Part(types.get(i), null, guide, List.of(), new Scratch()));
    }
    return new Part(type, node, guide, children, new Scratch());
  }

  private @Nullable Node field(Node struct, String name) {
    List<Node> matches = Node.named(struct.children(), name, true);
    if (matches.isEmpty()) {
      matches = Node.named(struct.children(), name, caseSensitive);
    }
    if (matches.size() > 1) {
      throw new IllegalArgumentException(
          "Cannot read %s: more than one field of %s is named %s"
              .formatted(file.source.name(), struct.name(), name));
    }
    return matches.isEmpty() ? null : matches.get(0);
  }

  @Override
  public List<LeafPages> leaves() {
    return records.stream().map(leaf -> leaf.pages).toList();
  }

  @Override
  public void restart() {
    records.forEach(LeafRecords::restart);
  }

  @Override
  public Vector read(long firstRow, int rows) throws IOException {
    for (LeafRecords leaf : records) {
      leaf.read(firstRow, rows);
    }
    return build(root, rows);
  }

  private static Vector build(Part part, int size) {
    Node node = part.node;
    if (node == null) {
      return new Constant(part.type, null).repeat(size);
    }
    boolean[] nulls = part.scratch.nulls(size);
    int nullCount = markNulls(node, part.guide, nulls, size);
    boolean[] anyNulls = nullCount == 0 ? null : nulls;
    if (node.leaf() != null) {
      Damage.unless(part.guide.values().size() == size - nullCount, DISAGREEMENT);
      return part.guide.values().finish(anyNulls, size);
    }
    if (part.type instanceof StructType) {
      List<Vector> fields = part.children.stream().map(child -> build(child, size)).toList();
      return new StructVector(part.type, size, fields, anyNulls);
    }
    int[] offsets = offsets(node, part.guide, part.scratch.ints(size + 1));
    Vector items = build(part.children.get(0), offsets[size]);
    return new ListVector(part.type, size, offsets, items, anyNulls);
  }

  private static boolean startsSlot(Node node, LeafRecords levels, int at) {
    return levels.repetition[at] <= node.repetition()
        && levels.definition[at] >= node.slotDefinition();
  }

  private static int markNulls(Node node, LeafRecords levels, boolean[] nulls, int size) {
    int slot = 0;
    int nullCount = 0;
    for (int at = 0; at < levels.slots; at++) {
      if (startsSlot(node, levels, at)) {
        Damage.unless(slot < size, DISAGREEMENT);
        boolean isNull = levels.definition[at] < node.definition();
        nulls[slot++] = isNull;
        nullCount += isNull ? 1 : 0;
      }
    }
    Damage.unless(slot == size, DISAGREEMENT);
    return nullCount;
  }

  private static int[] offsets(Node list, LeafRecords levels, int[] offsets) {
    Node item = list.children().get(0);
    int slot = 0;
    int items = 0;
    for (int at = 0; at < levels.slots; at++) {
      if (startsSlot(list, levels, at)) {
        offsets[slot++] = items;
      }
      items += startsSlot(item, levels, at) ? 1 : 0;
    }
    offsets[slot] = items;
    return offsets;
  }
}
