package dev.longbow.datasource.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.datasource.format.ByteSource.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  private final byte[] file = new byte[1 << 20];
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong fetched = new AtomicLong();
  private final Random random = new Random(7);

  ReadAheadTest() {
    random.nextBytes(file);
  }

  private ReadAhead withCapacity(long capacity) {
    return new ReadAhead(
        (offset, length) -> {
          requests.incrementAndGet();
          fetched.addAndGet(length);
          return ByteBuffer.wrap(file).slice((int) offset, length);
        },
        capacity);
  }

  private void check(ReadAhead ahead, Range range) throws IOException {
    ByteBuffer read = ByteBuffer.allocate((int) range.length());
    ahead.read(range.offset(), read);
    assertThat(read.flip()).isEqualTo(ByteBuffer.wrap(file, (int) range.offset(), read.limit()));
  }

  @Test
  void neighboursShareARequestAndStrangersDoNot() throws IOException {
    ReadAhead ahead = withCapacity(1 << 24);
    List<Range> ranges =
        List.of(new Range(500_000, 100), new Range(0, 1000), new Range(1064, 1000));
    ahead.announce(ranges);
    for (Range range : ranges) {
      check(ahead, range);
      check(ahead, range);
    }
    assertThat(requests).hasValue(2);
    assertThat(fetched).hasValue(2164);
  }

  @Test
  void manyColumnsReadInStepAreNotFetchedOverAndOver() throws IOException {
    ReadAhead ahead = withCapacity(1 << 16);
    int columnBytes = file.length / 64;
    ahead.announce(
        IntStream.range(0, 64).mapToObj(i -> new Range(i * columnBytes, columnBytes)).toList());
    for (int at = 0; at < columnBytes; at += 256) {
      for (int column = 0; column < 64; column++) {
        check(ahead, new Range(column * columnBytes + at, 256));
      }
    }
    assertThat(fetched.get()).isBetween((long) file.length, 2L * file.length);
  }

  @Test
  void anyReadGivesTheFilesBytes() throws IOException {
    for (int round = 0; round < 50; round++) {
      ReadAhead ahead = withCapacity(1L << (12 + random.nextInt(10)));
      for (int step = 0; step < 40; step++) {
        if (step % 10 == 0) {
          ahead.announce(Stream.generate(this::anyRange).limit(20).toList());
        }
        check(ahead, anyRange());
      }
    }
  }

  private Range anyRange() {
    int length = random.nextInt(40_000);
    return new Range(random.nextInt(file.length - length), length);
  }
}
