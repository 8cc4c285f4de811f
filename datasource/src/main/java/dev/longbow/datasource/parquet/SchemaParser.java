package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.FileColumn;
import dev.longbow.datasource.parquet.LeafTypes.Mapping;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Turns a footer's flat list of schema elements into columns, old list and map layouts too. */
final class SchemaParser {
  /** Parquet groups within one another; a list or a map takes two. */
  static final int MAX_DEPTH = 200;

  /** A top-level column, which has no node if Spark has no type for it. */
  record Column(FileColumn description, @Nullable Node node) {}

  /** An element with its children; its leaves are {@code firstLeaf} up to {@code endLeaf}. */
  private record Element(SchemaElement schema, List<Element> children, int firstLeaf, int endLeaf) {
    boolean isRepeated() {
      return schema.repetition_type == FieldRepetitionType.REPEATED;
    }
  }

  /** The levels of a node, as {@link Node} describes them. */
  private record Levels(int definition, int slotDefinition, int repetition) {
    Levels repeated() {
      return new Levels(definition + 1, definition + 1, repetition + 1);
    }

    Node node(String name, DataType type, List<Node> children, @Nullable Leaf leaf) {
      return new Node(name, type, definition, slotDefinition, repetition, children, leaf);
    }
  }

  /** Ends the conversion of a column, naming the part that Spark has no type for. */
  private static final class Unmapped extends Exception {
    Unmapped(SchemaElement element) {
      this(describe(element));
    }

    Unmapped(String storedType) {
      super(storedType, null, false, false);
    }
  }

  private final Iterator<SchemaElement> elements;
  private final Origin origin;
  private final StoredSchemas stored;
  private final Element root;
  private int leafCount;

  SchemaParser(List<SchemaElement> schema, Origin origin) {
    this.elements = schema.iterator();
    this.origin = origin;
    this.stored = new StoredSchemas(origin, schema.size());
    this.root = nextElement(0);
    Damage.unless(!elements.hasNext(), "its schema has stray elements");
  }

  int leafCount() {
    return leafCount;
  }

  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    for (Element column : root.children) {
      String name = column.schema.name;
      try {
        Node node = field(column, new Levels(0, 0, 0), column);
        columns.add(new Column(new FileColumn(name, node.type(), describe(column.schema)), node));
      } catch (Unmapped e) {
        columns.add(new Column(new FileColumn(name, null, String.valueOf(e.getMessage())), null));
      }
    }
    return columns;
  }

  private Element nextElement(int depth) {
    Damage.unless(elements.hasNext(), "its schema is cut short");
    Damage.unless(depth <= MAX_DEPTH, "its schema nests deeper than the limit of 200 groups");
    SchemaElement schema = elements.next();
    int firstLeaf = leafCount;
    List<Element> children = new ArrayList<>();
    for (int i = 0; i < schema.num_children; i++) {
      children.add(nextElement(depth + 1));
    }
    if (depth > 0 && children.isEmpty() && schema.isSetType()) {
      leafCount++;
    }
    return new Element(schema, children, firstLeaf, leafCount);
  }

  private static String describe(SchemaElement element) {
    String annotation = LeafTypes.annotation(element);
    String physical = element.isSetType() ? element.type.name() : "group";
    return annotation.isEmpty() ? physical : physical + " (" + annotation + ")";
  }

  /** An element with its own repetition applied. */
  private Node field(Element element, Levels parent, Element column) throws Unmapped {
    if (element.isRepeated()) {
      return list(element, parent, value(element, parent.repeated(), column));
    }
    int optional = element.schema.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1;
    return value(
        element,
        new Levels(parent.definition + optional, parent.slotDefinition, parent.repetition),
        column);
  }

  private Node value(Element element, Levels levels, Element column) throws Unmapped {
    if (element.children.isEmpty()) {
      return primitive(element, levels, column);
    }
    String annotation = LeafTypes.annotation(element.schema);
    if (annotation.isEmpty()) {
      return struct(element, levels, column);
    }
    if (annotation.equals("VARIANT")) {
      throw new Unmapped(annotation);
    }
    Element repeated = element.children.get(0);
    if (element.children.size() != 1 || !repeated.isRepeated()) {
      throw new Unmapped(element.schema);
    }
    Levels inner = levels.repeated();
    boolean map = annotation.equals("MAP") || annotation.equals("MAP_KEY_VALUE");
    if (map && repeated.children.size() == 2) {
      Node entry = struct(repeated, inner, column);
      DataType type =
          new MapType(entry.children().get(0).type(), entry.children().get(1).type(), true);
      return levels.node(element.schema.name, type, List.of(entry), null);
    }
    // A map without values is a list of its keys.
    if (map ? repeated.children.size() != 1 : !annotation.equals("LIST")) {
      throw new Unmapped(element.schema);
    }
    return list(
        element,
        levels,
        !map && isItselfTheItem(repeated, element.schema.name)
            ? value(repeated, inner, column)
            : field(repeated.children.get(0), inner, column));
  }

  /** The format's rules for telling the two-level lists of early writers. */
  private static boolean isItselfTheItem(Element repeated, String listName) {
    return repeated.children.size() != 1
        || repeated.children.get(0).isRepeated()
        || repeated.schema.name.equals("array")
        || repeated.schema.name.equals(listName + "_tuple");
  }

  private static Node list(Element element, Levels levels, Node item) {
    return levels.node(element.schema.name, new ArrayType(item.type(), true), List.of(item), null);
  }

  private Node struct(Element element, Levels levels, Element column) throws Unmapped {
    List<Node> fields = new ArrayList<>();
    for (Element child : element.children) {
      fields.add(field(child, levels, column));
    }
    StructField[] types =
        fields.stream()
            .map(field -> new StructField(field.name(), field.type(), true, Metadata.empty()))
            .toArray(StructField[]::new);
    return levels.node(element.schema.name, new StructType(types), fields, null);
  }

  private Node primitive(Element element, Levels levels, Element column) throws Unmapped {
    SchemaElement schema = element.schema;
    Mapping mapping = schema.isSetType() ? LeafTypes.of(schema) : null;
    if (mapping == null) {
      throw new Unmapped(schema);
    }
    int first = column.firstLeaf;
    mapping =
        stored.refine(
            column.schema.name, element.firstLeaf - first, column.endLeaf - first, mapping);
    if (mapping == null) {
      throw new Unmapped("VARIANT");
    }
    DataType type = mapping.type();
    boolean calendar = type instanceof DateType || type instanceof TimestampType;
    Leaf leaf =
        new Leaf(
            element.firstLeaf,
            schema.type,
            LeafTypes.width(schema),
            type,
            mapping.conversion(),
            calendar ? origin.julianZone(mapping.conversion() == Conversion.INT96) : null,
            levels.definition,
            levels.repetition);
    return levels.node(schema.name, type, List.of(), leaf);
  }
}
