package dev.longbow.datasource.arrow;

import java.util.Arrays;
import java.io.IOException;
import dev.longbow.core.vector.Scratch;
import java.util.zip.DataFormatException;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/**
 * The LZ4 frame format over lz4-java's native block decoder.
 *
 * <p>That decoder knows nothing of linked blocks, which Arrow C++ writes and whose matches reach
 * into the 64 KiB before them. So such a block is made to stand alone: those bytes are put in front
 * of its first literals, and it is decoded that much earlier in the output, over the same bytes.
 */
final class Lz4Frames {
  private static final int MAGIC = 0x184D2204;
  private static final int INDEPENDENT = 0x20;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;
  private static final int VERSION_AND_DICTIONARY = 0xC1;
  private static final int HISTORY = 64 << 10;

  /** Room before a block for the history and for the length of 4 MiB of literals. */
  private static final int BLOCK_START = HISTORY + (17 << 10);

  /** Loaded when the first LZ4 buffer is met. */
  private static final class Library {
    static final LZ4SafeDecompressor BLOCKS = LZ4Factory.fastestInstance().safeDecompressor();
    static final XXHash32 HASH = XXHashFactory.fastestInstance().hash32();

    private Library() {}
  }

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
      byte[] block = raw ? to : staging.bytes(BLOCK_START + size);
      int blockStart = raw ? at : BLOCK_START;
      file.copy(position, size, end, block, blockStart);
      position += size;
      if ((descriptor & BLOCK_CHECKSUMS) != 0) {
        verify(block, blockStart, size);
      }
      int history = (descriptor & INDEPENDENT) == 0 ? Math.min(HISTORY, at - start) : 0;
      at += raw ? size : block(block, size, to, at, history, Math.min(largestBlock, capacity - at));
    }
    if ((descriptor & CONTENT_CHECKSUM) != 0) {
      verify(to, start, at - start);
    }
    return at;
  }

  private static int block(byte[] block, int size, byte[] to, int at, int history, int room)
      throws DataFormatException {
    int blockEnd = BLOCK_START + size;
    int start = history == 0 ? BLOCK_START : prepend(block, blockEnd, to, at - history, history);
    try {
      return Library.BLOCKS.decompress(block, start, blockEnd - start, to, at - history, history + room)
          - history;
    } catch (LZ4Exception e) {
      throw new DataFormatException("a block cannot be decoded");
    }
  }

  /** Lengthens a block's first literals by the history, and returns where the block now starts. */
  private static int prepend(byte[] block, int blockEnd, byte[] output, int from, int history)
      throws DataFormatException {
    int cursor = BLOCK_START;
    int token = block[cursor++] & 0xFF;
    int literals = token >>> 4;
    for (boolean more = literals == 15; more && cursor < blockEnd; ) {
      int part = block[cursor++] & 0xFF;
      literals += part;
      more = part == 255;
    }
    check(literals <= blockEnd - cursor, "a block cannot be decoded");
    cursor -= history;
    System.arraycopy(output, from, block, cursor, history);
    literals += history;
    if (literals >= 15) {
      int fullParts = (literals - 15) / 255;
      block[--cursor] = (byte) ((literals - 15) % 255);
      Arrays.fill(block, cursor - fullParts, cursor, (byte) 255);
      cursor -= fullParts;
    }
    block[--cursor] = (byte) ((Math.min(literals, 15) << 4) | (token & 15));
    return cursor;
  }

  private void verify(byte[] bytes, int start, int size) throws IOException, DataFormatException {
    check(nextInt() == Library.HASH.hash(bytes, start, size, 0), "a checksum does not match");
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
