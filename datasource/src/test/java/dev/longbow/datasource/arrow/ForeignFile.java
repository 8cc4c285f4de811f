package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Puts together a one-column file as another tool might, whether or not it makes sense. */
final class ForeignFile {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<MessageBlock> batches = new ArrayList<>();
  private final Field field;

  ForeignFile(Field field) throws IOException {
    this.field = field;
    out.writeBytes("ARROW1\0\0".getBytes(US_ASCII));
    add(new MessageBuilder().schemaMessage(List.of(field), Map.of()), new BatchBody(Codec.NONE));
  }

  static Field field(ArrowType type, Map<String, String> metadata, Field... children) {
    return new Field("k", new FieldType(true, type, null, metadata), List.of(children));
  }

  static ForeignFile of(ArrowType type) throws IOException {
    return new ForeignFile(field(type, Map.of()));
  }

  /** The values are laid out by their own type, whatever the field says. */
  ForeignFile batch(Vector values, Map<String, String> keys) throws IOException {
    BatchBody body = new BatchBody(Codec.NONE);
    new VectorEncoder(body).encode(values, new Scratch());
    return batch(values.size(), body, keys);
  }

  ForeignFile batch(int rows, BatchBody body, Map<String, String> keys) throws IOException {
    batches.add(add(new MessageBuilder().batchMessage(rows, body, keys), body));
    return this;
  }

  private MessageBlock add(byte[] header, BatchBody body) throws IOException {
    MessageBlock block = new MessageBlock(out.size(), 8 + header.length, body.size());
    putInt(Flatbuffer.CONTINUATION);
    putInt(header.length);
    out.writeBytes(header);
    body.writeTo(out);
    return block;
  }

  /** The same messages as a stream, without an end marker. */
  byte[] stream() {
    return Arrays.copyOfRange(out.toByteArray(), 8, out.size());
  }

  byte[] finish(Map<String, String> footerFieldMetadata) {
    Field last =
        field(field.getType(), footerFieldMetadata, field.getChildren().toArray(Field[]::new));
    byte[] footer =
        new MessageBuilder().footer(List.of(last), Map.of(), List.of(), batches, Map.of());
    out.writeBytes(footer);
    putInt(footer.length);
    out.writeBytes(ArrowFormat.MAGIC.getBytes(US_ASCII));
    return out.toByteArray();
  }

  private void putInt(int value) {
    out.writeBytes(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array());
  }
}
