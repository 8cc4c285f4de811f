package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Words;
import dev.longbow.datasource.format.ByteSource;
import dev.longbow.datasource.format.CorruptFileException;
import dev.longbow.datasource.format.FileFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.apache.parquet.format.FileMetaData;

/** Parquet files. */
public final class ParquetFormat implements FileFormat {
  private static final int MAGIC_BYTES = 4;
  private static final int TRAILER_BYTES = 8;
  private static final int MAGIC = magic("PAR1");
  private static final int ENCRYPTED_MAGIC = magic("PARE");
  private static final int MAX_FOOTER_BYTES = 256 << 20;

  /** Most footers fit in these, and so take one read. */
  private static final int LOCAL_TAIL_BYTES = 8 << 10;

  private static final int REMOTE_TAIL_BYTES = 32 << 10;

  private static int magic(String text) {
    return Words.getInt(text.getBytes(StandardCharsets.US_ASCII), 0);
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    if (head.remaining() < MAGIC_BYTES) {
      return false;
    }
    int first = head.duplicate().order(ByteOrder.LITTLE_ENDIAN).getInt();
    return first == MAGIC || first == ENCRYPTED_MAGIC;
  }

  @Override
  public ParquetLayout open(ByteSource source) throws IOException {
    long length = source.length();
    int wanted = source.isLocal() ? LOCAL_TAIL_BYTES : REMOTE_TAIL_BYTES;
    byte[] tail = new byte[(int) Math.min(length, wanted)];
    source.readFully(length - tail.length, ByteBuffer.wrap(tail));
    int last =
        length < MAGIC_BYTES + TRAILER_BYTES ? 0 : Words.getInt(tail, tail.length - MAGIC_BYTES);
    if (last == ENCRYPTED_MAGIC) {
      throw new IOException(
          "Cannot read " + source.name() + ": it is encrypted; use format(\"parquet\")");
    }
    if (last != MAGIC) {
      throw new CorruptFileException(
          source.name(), "it has no Parquet footer: it is truncated or still being written", true);
    }
    try {
      int tailEnd = tail.length - TRAILER_BYTES;
      int footerBytes = Words.getInt(tail, tailEnd);
      long footerStart = length - TRAILER_BYTES - footerBytes;
      Damage.unless(
          footerBytes > 0 && footerStart >= MAGIC_BYTES, "its footer's length is impossible");
      Damage.unless(footerBytes <= MAX_FOOTER_BYTES, "its footer is over the limit of 256 MiB");
      FileMetaData footer = new FileMetaData();
      if (footerBytes > tailEnd) {
        Thrift.read(footer, source, new ByteSource.Range(footerStart, footerBytes));
      } else {
        int parsed = Thrift.parse(footer, tail, tailEnd - footerBytes, tailEnd);
        Damage.unless(parsed != Thrift.INCOMPLETE, "its footer is cut short");
      }
      return new ParquetLayout(footer, footerStart, source.isLocal());
    } catch (Damage e) {
      throw e.in(source.name(), "");
    }
  }
}
