package dev.longbow.datasource.arrow;

import com.github.luben.zstd.Zstd;
import dev.longbow.datasource.format.ByteSource.Range;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import net.jpountz.lz4.LZ4FrameOutputStream;

/** The nodes and the bytes of the batch that is being written, reused from batch to batch. */
final class BatchBody {
  private static final int ZSTD_LEVEL = 1;

  record Node(int length, int nullCount) {}

  /** Lets buffers be filled where they will stay. */
  private static final class Bytes extends ByteArrayOutputStream {
    ByteBuffer reserve(long length) {
      if (count + length > Limits.ARRAY_BYTES) {
        throw new IllegalArgumentException("A row of over 2 GiB cannot be written");
      }
      if (count + length > buf.length) {
        buf = Arrays.copyOf(buf, (int) Math.min(Limits.ARRAY_BYTES, (count + length) * 3 / 2));
      }
      return ByteBuffer.wrap(buf).slice(count, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    void advance(int length) {
      count += length;
    }
  }

  private final Codec codec;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Range> buffers = new ArrayList<>();
  private final Bytes bytes = new Bytes();
  private final Bytes uncompressed = new Bytes();
  private long decodedBytes;

  BatchBody(Codec codec) {
    this.codec = codec;
  }

  void clear() {
    nodes.clear();
    buffers.clear();
    bytes.reset();
    decodedBytes = 0;
  }

  void addNode(int length, int nullCount) {
    nodes.add(new Node(length, nullCount));
  }

  /** Adds a buffer, every byte of which {@code fill} must set. */
  void addBuffer(long length, Consumer<ByteBuffer> fill) throws IOException {
    int start = bytes.size();
    ByteBuffer contents = (codec == Codec.NONE ? bytes : uncompressed).reserve(length);
    fill.accept(contents);
    decodedBytes += length;
    if (codec == Codec.NONE) {
      bytes.advance((int) length);
    } else {
      compress(contents.array(), contents.arrayOffset(), (int) length);
    }
    endBuffer(start);
  }

  /** Adds the validity of an array without nulls. */
  void addAbsentBuffer() {
    endBuffer(bytes.size());
  }

  private void endBuffer(int start) {
    buffers.add(new Range(start, (long) bytes.size() - start));
    while (bytes.size() % 8 != 0) {
      bytes.write(0);
    }
  }

  private void compress(byte[] from, int start, int length) throws IOException {
    bytes.reserve(8).putLong(length);
    bytes.advance(8);
    if (codec == Codec.LZ4) {
      try (OutputStream frame =
          new LZ4FrameOutputStream(bytes, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
        frame.write(from, start, length);
      }
    } else {
      ByteBuffer room = bytes.reserve(Zstd.compressBound(length));
      bytes.advance(
          (int)
              Zstd.compressByteArray(
                  room.array(),
                  room.arrayOffset(),
                  room.capacity(),
                  from,
                  start,
                  length,
                  ZSTD_LEVEL));
    }
  }

  Codec codec() {
    return codec;
  }

  List<Node> nodes() {
    return nodes;
  }

  List<Range> buffers() {
    return buffers;
  }

  int size() {
    return bytes.size();
  }

  long decodedBytes() {
    return decodedBytes;
  }

  void writeTo(OutputStream out) throws IOException {
    bytes.writeTo(out);
  }
}
