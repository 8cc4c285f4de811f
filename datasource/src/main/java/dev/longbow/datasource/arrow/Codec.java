package dev.longbow.datasource.arrow;

import java.util.Locale;
import org.apache.arrow.flatbuf.CompressionType;

/** How the buffers of a batch are compressed. */
enum Codec {
  NONE((byte) -1),
  LZ4(CompressionType.LZ4_FRAME),
  ZSTD(CompressionType.ZSTD);

  /** Arrow's number. */
  final byte id;

  Codec(byte id) {
    this.id = id;
  }

  static Codec ofId(byte id) {
    for (Codec codec : values()) {
      if (codec.id == id) {
        return codec;
      }
    }
    throw new Flatbuffer.Refusal("uses the unknown codec number " + id);
  }

  static Codec ofOption(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "none", "uncompressed" -> NONE;
      case "lz4" -> LZ4;
      case "zstd" -> ZSTD;
      default ->
          throw new IllegalArgumentException(
              "The compression of Arrow files is none, lz4 or zstd, not '" + name + "'");
    };
  }
}
