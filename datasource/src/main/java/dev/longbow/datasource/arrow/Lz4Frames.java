package dev.longbow.datasource.arrow;

import dev.longbow.core.vector.Scratch;
import java.io.IOException;
import java.util.zip.DataFormatException;
import net.jpountz.xxhash.XXHashFactory;

/** The LZ4 frame format, with linked or independent blocks. */
final class Lz4Frames {
  private static final int MAGIC = 0x184D2204;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;
  private static final int VERSION_AND_DICTIONARY = 0xC1;

  private final Window file;
  private final Scratch staging = new Scratch();
  private long position;
  private long end;

  Lz4Frames(Window file) {
    this.file = file;
  }

  /**
   * Returns how many bytes the frames between two positions hold.
   *
   * @param allRoom whether {@code capacity} is all that there will be
   */
  int decode(long from, long until, byte[] to, int capacity, boolean allRoom)
      throws IOException, DataFormatException {
    position = from;
    end = until;
    int at = 0;
    do {
      check(nextInt() == MAGIC, "it is not an LZ4 frame");
      at = frame(to, at, capacity, allRoom);
      // What is left after the last frame is padding.
    } while (at != Decompressor.NEEDS_ROOM && at < capacity && position < end);
    return at;
  }

  private int frame(byte[] to, int start, int capacity, boolean allRoom)
      throws IOException, DataFormatException {
    int descriptor = nextInt();
    int sizeCode = (descriptor >> 12) & 7;
    check((descriptor & VERSION_AND_DICTIONARY) == 0x40 && sizeCode >= 4, "bad frame header");
    int largestBlock = 1 << (8 + 2 * sizeCode);
    position += (descriptor & CONTENT_SIZE) == 0 ? -1 : 7;
    int at = start;
    for (int header = nextInt(); header != 0; header = nextInt()) {
      int size = header & Integer.MAX_VALUE;
      check(size <= largestBlock && size <= end - position, "a block is too long");
      if (!allRoom && capacity - at < largestBlock) {
        return Decompressor.NEEDS_ROOM;
      }
      boolean raw = header < 0;
      check(!raw || size <= capacity - at, "it holds more than it claims");
      byte[] block = raw ? to : staging.bytes(size + Lz4Block.INPUT_PADDING);
      int blockStart = raw ? at : 0;
      file.copy(position, size, end, block, blockStart);
      position += size;
      if ((descriptor & BLOCK_CHECKSUMS) != 0) {
        verify(block, blockStart, size);
      }
      at =
          raw
              ? at + size
              : Lz4Block.decode(block, size, to, at, at + Math.min(largestBlock, capacity - at));
      check(at != Lz4Block.MALFORMED, "a block cannot be decoded");
    }
    if ((descriptor & CONTENT_CHECKSUM) != 0) {
      verify(to, start, at - start);
    }
    return at;
  }

  private void verify(byte[] bytes, int start, int size) throws IOException, DataFormatException {
    check(
        nextInt() == XXHashFactory.fastestInstance().hash32().hash(bytes, start, size, 0),
        "a checksum does not match");
  }

  private int nextInt() throws IOException, DataFormatException {
    check(position + 4 <= end, "it ends early");
    int index = file.seek(position, 4, end);
    position += 4;
    return file.bytes().getInt(index);
  }

  private static void check(boolean condition, String problem) throws DataFormatException {
    if (!condition) {
      throw new DataFormatException(problem);
    }
  }
}
