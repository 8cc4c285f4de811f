package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.CorruptFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Opens the stream format by hopping from header to header, so that it splits as a file does. */
final class IpcStream {
  /** Between bodies smaller than this, one long remote read beats a request per header. */
  private static final int SMALL_BODY = 512 << 10;

  private final ByteSource source;
  private long position;
  private ByteBuffer buffered = ByteBuffer.allocate(0);
  private long bufferedFrom;
  private int smallBodies;

  private IpcStream(ByteSource source, long position) {
    this.source = source;
    this.position = position;
  }

  static ArrowLayout open(ByteSource source) throws IOException {
    IpcStream stream = new IpcStream(source, 0);
    ArrowSchema schema = stream.schema();
    HeaderCatalog catalog = new HeaderCatalog(schema.fields(), new PgStromBounds(schema));
    DictionaryIndex dictionaries = new DictionaryIndex(true);
    BiFunction<Flatbuffer, MessageBlock, MessageBlock> collect =
        (in, block) -> {
          if (in.message().headerType() == MessageHeader.DictionaryBatch) {
            dictionaries.add(in.message(), block);
          } else {
            catalog.add(in, block);
          }
          return block;
        };
    MessageBlock last;
    do {
      last = stream.next(collect);
    } while (last != null);
    if (source.length() - stream.position >= 8) {
      throw stream.damage(
          "more data follows the end of its stream, at byte " + stream.position, false);
    }
    return new ArrowLayout(
        "Arrow stream", source.length(), schema.fields(), catalog, dictionaries, Map.of());
  }

  /** The schema message at the start of a file; null if it cannot be read, as none needs it. */
  static @Nullable ArrowSchema schemaOfFile(ByteSource source) throws IOException {
    IpcStream stream = new IpcStream(source, 8);
    try {
      // Some writers pad the magic to 64 bytes.
      while (stream.position < 64 && stream.bytes(4).getInt(0) == 0) {
        stream.position += 8;
      }
      return stream.schema();
    } catch (CorruptFileException e) {
      return null;
    }
  }

  private ArrowSchema schema() throws IOException {
    ArrowSchema schema =
        next(
            (in, block) -> {
              Message message = in.message();
              Flatbuffer.check(message.headerType() == MessageHeader.Schema, "is not a schema");
              return ArrowSchema.parse(
                  in, (Schema) Flatbuffer.required(message.header(new Schema())));
            });
    if (schema == null) {
      throw damage("its stream has no schema", false);
    }
    return schema;
  }

  /** Parses the next message; null at the end, whose marker is optional. */
  private <T> @Nullable T next(BiFunction<Flatbuffer, MessageBlock, T> parser) throws IOException {
    if (position == source.length()) {
      return null;
    }
    int prefix = bytes(4).getInt(0) == Flatbuffer.CONTINUATION ? 8 : 4;
    int length = bytes(prefix).getInt(prefix - 4);
    if (length == 0) {
      position += prefix;
      return null;
    }
    String part = BatchHeader.describe(position);
    if (length < 0 || length > Limits.METADATA_BYTES) {
      throw damage(part + " claims a header of over 256 MiB", false);
    }
    ByteBuffer metadata = bytes(prefix + length);
    long body = Flatbuffer.parse(source, part, metadata, in -> in.message().bodyLength());
    MessageBlock block = new MessageBlock(position, prefix + length, body);
    if (body < 0) {
      throw damage(part + " has a negative length", false);
    }
    if (body > source.length() - block.bodyOffset()) {
      throw truncated();
    }
    position = block.bodyOffset() + body;
    smallBodies = body < SMALL_BODY ? Math.min(smallBodies + 1, 9) : 0;
    return Flatbuffer.parse(source, part, metadata, in -> parser.apply(in, block));
  }

  private ByteBuffer bytes(int length) throws IOException {
    long left = source.length() - position;
    if (length > left) {
      throw truncated();
    }
    if (position + length > bufferedFrom + buffered.limit()) {
      int ahead = source.isLocal() ? 2048 : (16 << 10) << smallBodies;
      buffered = MessageBlock.read(source, position, (int) Math.min(left, Math.max(length, ahead)));
      bufferedFrom = position;
    }
    return buffered.slice((int) (position - bufferedFrom), length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private CorruptFileException truncated() {
    return damage(
        "it ends inside "
            + BatchHeader.describe(position)
            + ": it is truncated or still being written",
        true);
  }

  private CorruptFileException damage(String cause, boolean unfinished) {
    return new CorruptFileException(source.name(), cause, unfinished);
  }
}
