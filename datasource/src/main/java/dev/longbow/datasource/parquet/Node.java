package dev.longbow.datasource.parquet;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column or a part of one, shaped as its vector is: a list has one child, and a map has one child
 * that is a struct of key and value.
 *
 * @param definition the least definition level at which it is not null
 * @param slotDefinition the least definition level at which it has a slot in its vector at all
 * @param repetition the greatest repetition level that starts a new slot
 * @param leaf set for a primitive
 */
record Node(
    String name,
    DataType type,
    int definition,
    int slotDefinition,
    int repetition,
    List<Node> children,
    @Nullable Leaf leaf) {

  Leaf firstLeaf() {
    return leaf != null ? leaf : children.get(0).firstLeaf();
  }

  Stream<Leaf> leaves() {
    return leaf != null ? Stream.of(leaf) : children.stream().flatMap(Node::leaves);
  }

  /** The nodes that a name may mean. */
  static List<Node> named(List<Node> nodes, String name, boolean caseSensitive) {
    String key = key(name, caseSensitive);
    return nodes.stream().filter(node -> key(node.name, caseSensitive).equals(key)).toList();
  }

  static String key(String name, boolean caseSensitive) {
    return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
  }
}
