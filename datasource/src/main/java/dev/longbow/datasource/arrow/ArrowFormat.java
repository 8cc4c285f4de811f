package dev.longbow.datasource.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileFormat;
import dev.longbow.datasource.format.FileLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Arrow IPC files (Feather V2) and streams. */
public final class ArrowFormat implements FileFormat {
  static final String MAGIC = "ARROW1";
  private static final String FEATHER_V1 = "FEA1";

  @Override
  public boolean recognises(ByteBuffer head) {
    ByteBuffer bytes = head.slice().order(ByteOrder.LITTLE_ENDIAN);
    return hasAt(bytes, 0, MAGIC) || hasAt(bytes, 0, FEATHER_V1) || startsStream(bytes);
  }

  private static boolean startsStream(ByteBuffer head) {
    if (head.limit() >= 4 && head.getInt(0) == Flatbuffer.CONTINUATION) {
      return head.limit() < 8 || head.getInt(4) > 0;
    }
    if (head.limit() < HEAD_BYTES) {
      return false;
    }
    // Before Arrow 0.15 there was no marker: a padded length, then the offset of a nearby root.
    int length = head.getInt(0);
    int root = head.getInt(4);
    return length > root && length % 8 == 4 && root >= 4 && root <= 32 && root % 4 == 0;
  }

  static boolean hasAt(ByteBuffer bytes, int at, String text) {
    return at >= 0
        && at + text.length() <= bytes.limit()
        && bytes.slice(at, text.length()).equals(US_ASCII.encode(text));
  }

  @Override
  public FileLayout open(ByteSource source) throws IOException {
    // The end comes first, as a file of ours needs nothing else.
    FileTail tail = FileTail.read(source);
    if (tail != null && tail.sealed()) {
      return IpcFile.open(source, tail);
    }
    ByteBuffer head = MessageBlock.read(source, 0, (int) Math.min(HEAD_BYTES, source.length()));
    if (hasAt(head, 0, FEATHER_V1)) {
      throw new CorruptFileException(
          source.name(),
          "it is Feather V1, which predates the Arrow file format; convert it with"
              + " pandas.read_feather(old).to_feather(new)",
          false);
    }
    if (startsStream(head)) {
      return IpcStream.open(source);
    }
    if (!hasAt(head, 0, MAGIC)) {
      throw new CorruptFileException(source.name(), "it does not start as Arrow data does", false);
    }
    if (tail == null) {
      throw new CorruptFileException(
          source.name(),
          "it does not end in an Arrow footer of at most "
              + (Limits.METADATA_BYTES >> 20)
              + " MiB: it is truncated or still being written",
          true);
    }
    return IpcFile.open(source, tail);
  }
}
