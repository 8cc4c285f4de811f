package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.CorruptFileException;
import org.apache.spark.sql.types.DataType;

/** One top-level column of a read: makes its readers and words its errors. */
record ColumnInput(ReadSession session, String name) {
  /** A reader of a field as the given type, which may prune and reorder its structs. */
  ColumnReader reader(ArrowField field, int node, DataType type) {
    ColumnReader.Spec spec = new ColumnReader.Spec(this, field, node, type);
    return switch (field.kind()) {
      case NULL -> new NullReader(spec);
      case BOOL, SIGNED, UNSIGNED, DAY_MILLIS -> new IntegerReader(spec);
      case FLOAT -> new FloatReader(spec);
      case DECIMAL -> new DecimalReader(spec);
      case FIXED_BYTES, BYTES -> new BytesReader(spec);
      case VIEW -> new ViewReader(spec);
      case LIST, FIXED_LIST -> new ListReader(spec);
      case LIST_VIEW -> new ListViewReader(spec);
      case STRUCT -> StructReader.byName(spec);
      case RUN_END -> new RunEndReader(spec);
      case DICTIONARY -> new DictionaryReader(spec);
      case SPARSE_UNION, DENSE_UNION ->
          throw new IllegalArgumentException(describe("Spark has no type for a union"));
    };
  }

  CorruptFileException damage(String cause) {
    return new CorruptFileException(
        session.source().name(), "in column '" + name + "', " + cause, false);
  }

  /** A message for a failure that is not damage. */
  String describe(String cause) {
    return "Cannot read column '" + name + "' of " + session.source().name() + ": " + cause;
  }
}
