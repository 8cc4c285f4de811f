package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.RowOrder;
import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Tells values that a chunk certainly does not hold, by its dictionary or else its Bloom filter.
 * Neither is read until a value is tested.
 */
final class ValueTests implements Predicate<Object> {
  private static final int FREE_COMPARISONS = 1 << 16;
  private static final int BLOOM_HEADER_BYTES = 64;
  private static final int BLOOM_BLOCK_BYTES = 32;

  private final Leaf leaf;
  private final ColumnChunk chunk;
  private final PageFile file;
  private @Nullable Vector dictionary;
  private long comparisons;
  private @Nullable BloomFilter bloom;
  private boolean bloomRead;

  ValueTests(Leaf leaf, ColumnChunk chunk, PageFile file) {
    this.leaf = leaf;
    this.chunk = chunk;
    this.file = file;
  }

  boolean canTell() {
    return Storage.isKey(leaf.type())
        && Codecs.supports(chunk.codec())
        && (usesDictionary() || chunk.bloomFilter() != null);
  }

  /** A chunk of nulls alone may claim a dictionary and have none. */
  private boolean usesDictionary() {
    return chunk.allDictionary() && chunk.bounds().nullCount() != chunk.slots();
  }

  @Override
  public boolean test(Object value) {
    try {
      return usesDictionary() ? inDictionary(value) : inBloomFilter(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean inDictionary(Object value) throws IOException {
    if (dictionary == null) {
      LeafPages pages = new LeafPages(leaf, file);
      pages.start(chunk, null);
      dictionary = pages.dictionary();
    }
    // A long list of values must not cost more than reading the chunk would.
    if (comparisons > Math.max(chunk.slots(), FREE_COMPARISONS)) {
      return true;
    }
    comparisons += dictionary.size();
    if (value instanceof Decimal decimal
        && leaf.type() instanceof DecimalType type
        && !decimal.clone().changePrecision(type.precision(), type.scale())) {
      return false;
    }
    VectorBuilder builder = new VectorBuilder(leaf.type());
    builder.appendValue(value);
    Vector wanted = builder.build();
    for (int entry = 0; entry < dictionary.size(); entry++) {
      if (RowOrder.compareValues(dictionary, entry, wanted, 0) == 0) {
        return true;
      }
    }
    return false;
  }

  private boolean inBloomFilter(Object value) throws IOException {
    byte[] plain = leaf.julianZone() == null ? plain(value) : null;
    if (plain != null && !bloomRead) {
      bloom = readBloomFilter();
      bloomRead = true;
    }
    return plain == null
        || bloom == null
        || bloom.findHash(bloom.hash(Binary.fromConstantByteArray(plain)));
  }

  /** The bytes that the writer hashed; null where several stored values read as this one. */
  private byte @Nullable [] plain(Object value) {
    Object bare = value instanceof Decimal decimal ? unscaled(decimal) : value;
    if (bare instanceof UTF8String text) {
      return text.getBytes();
    }
    if (!(bare instanceof Number number)) {
      return bare instanceof byte[] bytes ? bytes : null;
    }
    if (leaf.isFloating() && (number.doubleValue() == 0 || Double.isNaN(number.doubleValue()))) {
      return null;
    }
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    switch (leaf.conversion()) {
      case INT8, INT16, INT32, INT32_AS_LONG, UINT32, INT64, UINT64 ->
          word.putLong(number.longValue());
      case MILLIS -> word.putLong(number.longValue() / 1000);
      case FLOAT -> word.putFloat(number.floatValue());
      case DOUBLE -> word.putDouble(number.doubleValue());
      default -> {
        return null;
      }
    }
    return Arrays.copyOf(word.array(), leaf.width());
  }

  /** A value of a finer scale than the column's is in no row, so any answer for it is safe. */
  private BigInteger unscaled(Decimal value) {
    int scale = leaf.type() instanceof DecimalType decimal ? decimal.scale() : 0;
    return value.toJavaBigDecimal().movePointRight(scale).toBigInteger();
  }

  /** Null if it is of a kind that is not known. */
  private @Nullable BloomFilter readBloomFilter() throws IOException {
    Range range = Objects.requireNonNull(chunk.bloomFilter());
    int peeked = (int) Math.min(range.length(), BLOOM_HEADER_BYTES);
    BloomFilterHeader header = new BloomFilterHeader();
    int length = Thrift.parse(header, file.read(range.offset(), peeked), 0, peeked);
    if (length == Thrift.INCOMPLETE
        || !header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()) {
      return null;
    }
    Damage.unless(
        header.numBytes > 0
            && header.numBytes % BLOOM_BLOCK_BYTES == 0
            && header.numBytes <= range.length() - length,
        "a Bloom filter has an impossible size");
    byte[] bits = new byte[header.numBytes];
    file.source.readFully(range.offset() + length, ByteBuffer.wrap(bits));
    return new BlockSplitBloomFilter(bits);
  }
}
