package dev.longbow.datasource.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.longbow.datasource.format.ByteSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.types.pojo.Field;

/** Builds one piece of a file's metadata. */
final class MessageBuilder {
  private final FlatBufferBuilder out = new FlatBufferBuilder();

  byte[] schemaMessage(List<Field> fields, Map<String, String> metadata) {
    return message(MessageHeader.Schema, schema(fields, metadata), 0, Map.of());
  }

  byte[] batchMessage(int rows, BatchBody body, Map<String, String> metadata) {
    return message(MessageHeader.RecordBatch, batch(rows, body), body.size(), metadata);
  }

  byte[] dictionaryMessage(long id, int rows, BatchBody body) {
    int header = DictionaryBatch.createDictionaryBatch(out, id, batch(rows, body), false);
    return message(MessageHeader.DictionaryBatch, header, body.size(), Map.of());
  }

  byte[] footer(
      List<Field> fields,
      Map<String, String> schemaMetadata,
      List<MessageBlock> dictionaries,
      List<MessageBlock> batches,
      Map<String, String> metadata) {
    out.finish(
        Footer.createFooter(
            out,
            MetadataVersion.V5,
            schema(fields, schemaMetadata),
            blocks(dictionaries),
            blocks(batches),
            pairs(metadata)));
    return out.sizedByteArray();
  }

  private byte[] message(byte type, int header, long bodyLength, Map<String, String> metadata) {
    out.finish(
        Message.createMessage(out, MetadataVersion.V5, type, header, bodyLength, pairs(metadata)));
    return out.sizedByteArray();
  }

  private int schema(List<Field> fields, Map<String, String> metadata) {
    int[] offsets = fields.stream().mapToInt(field -> field.getField(out)).toArray();
    return Schema.createSchema(
        out, Endianness.Little, Schema.createFieldsVector(out, offsets), pairs(metadata), 0);
  }

  private int batch(int rows, BatchBody body) {
    // Vectors are built back to front.
    List<BatchBody.Node> nodes = body.nodes();
    RecordBatch.startNodesVector(out, nodes.size());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(out, nodes.get(i).length(), nodes.get(i).nullCount());
    }
    int nodeVector = out.endVector();
    List<ByteSource.Range> buffers = body.buffers();
    RecordBatch.startBuffersVector(out, buffers.size());
    for (int i = buffers.size() - 1; i >= 0; i--) {
      Buffer.createBuffer(out, buffers.get(i).offset(), buffers.get(i).length());
    }
    int bufferVector = out.endVector();
    int compression =
        body.codec() == Codec.NONE
            ? 0
            : BodyCompression.createBodyCompression(
                out, body.codec().id, BodyCompressionMethod.BUFFER);
    return RecordBatch.createRecordBatch(out, rows, nodeVector, bufferVector, compression, 0);
  }

  private int blocks(List<MessageBlock> blocks) {
    Footer.startRecordBatchesVector(out, blocks.size());
    for (int i = blocks.size() - 1; i >= 0; i--) {
      MessageBlock block = blocks.get(i);
      Block.createBlock(out, block.offset(), block.metadataLength(), block.bodyLength());
    }
    return out.endVector();
  }

  private int pairs(Map<String, String> metadata) {
    int[] offsets =
        new TreeMap<>(metadata)
            .entrySet().stream()
                .mapToInt(
                    pair ->
                        KeyValue.createKeyValue(
                            out,
                            out.createString(pair.getKey()),
                            out.createString(pair.getValue())))
                .toArray();
    return offsets.length == 0 ? 0 : Schema.createCustomMetadataVector(out, offsets);
  }
}
