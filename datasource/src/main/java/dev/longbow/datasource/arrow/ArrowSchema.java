package dev.longbow.datasource.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;

/** A file's top-level fields, the metadata of each, and the metadata of the whole. */
record ArrowSchema(
    List<ArrowField> fields,
    List<Map<String, String>> fieldMetadata,
    Map<String, String> metadata) {

  static ArrowSchema parse(Flatbuffer in, Schema schema) {
    Flatbuffer.check(
        schema.endianness() == Endianness.Little,
        "says that the file is big-endian; read it with pyarrow on a little-endian machine,"
            + " which swaps the bytes, and write it again");
    List<ArrowField> fields = new ArrayList<>();
    List<Map<String, String>> fieldMetadata = new ArrayList<>();
    int count = in.count(schema.fieldsLength(), 4);
    for (int i = 0; i < count; i++) {
      Field field = schema.fields(i);
      Map<String, String> metadata = in.pairs(field.customMetadataLength(), field::customMetadata);
      fields.add(FieldParser.parse(in, field, metadata, 1));
      fieldMetadata.add(metadata);
    }
    return new ArrowSchema(
        fields, fieldMetadata, in.pairs(schema.customMetadataLength(), schema::customMetadata));
  }
}
