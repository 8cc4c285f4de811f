package dev.longbow.datasource.parquet;

import dev.longbow.core.vector.Storage;
import dev.longbow.core.vector.Vector;
import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  /** Searching a dictionary this many times costs about as much as hashing it. */
  private static final int SEARCHES = 8;

  private static final int BLOOM_HEADER_BYTES = 64;
  private static final int BLOOM_BLOCK_BYTES = 32;

  private final Leaf leaf;
  private final ColumnChunk chunk;
  private final PageFile file;
  private @Nullable Vector dictionary;
  private @Nullable Set<Object> entries;
  private int searches;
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
      return usesDictionary() ? inDictionary(comparable(value)) : inBloomFilter(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A form whose {@code equals} is SQL's. */
  private static Object comparable(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    }
    if (value instanceof Number number) {
      return number.longValue();
    }
    return value instanceof byte[] bytes ? UTF8String.fromBytes(bytes) : value;
  }

  private boolean inDictionary(Object value) throws IOException {
    if (dictionary == null) {
      LeafPages pages = new LeafPages(leaf, file);
      pages.start(chunk, null);
      dictionary = pages.dictionary();
    }
    Vector values = dictionary;
    Stream<Object> all =
        IntStream.range(0, values.size())
            .mapToObj(entry -> comparable(Objects.requireNonNull(values.value(entry))));
    if (searches++ < SEARCHES) {
      return all.anyMatch(value::equals);
    }
    if (entries == null) {
      entries = all.collect(Collectors.toSet());
    }
    return entries.contains(value);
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
