package dev.longbow.benchmarks.data;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.collections4.iterators.LazyIteratorChain;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The orders of SSB at one scale, and the sizes of the dimensions they point to. */
record SsbFacts(int orders, int customers, int suppliers, int parts, int clerks)
    implements Serializable {
  static final StructType LINEORDER =
      StructType.fromDDL(
          """
          lo_orderkey int, lo_linenumber int, lo_custkey int, lo_partkey int, lo_suppkey int,
          lo_orderdate int, lo_orderpriority string, lo_shippriority string, lo_quantity int,
          lo_extendedprice int, lo_ordtotalprice int, lo_discount int, lo_revenue int,
          lo_supplycost int, lo_tax int, lo_commitdate int, lo_shipmode string""");
  static final StructType ORDERS =
      StructType.fromDDL(
          """
          o_orderkey int, o_custkey int, o_orderdate int, o_orderpriority string,
          o_totalprice int, o_clerk string""");

  /** Orders stop 151 days before the calendar does. */
  private static final int ORDER_DAYS = SsbDimensions.DAYS - 151;

  private static final int[] DATE_KEYS =
      IntStream.rangeClosed(1, SsbDimensions.DAYS).map(SsbDimensions::dateKey).toArray();
  private static final List<String> PRIORITIES =
      List.of("1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW");
  private static final List<String> SHIP_MODES =
      List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK");

  static SsbFacts atScale(double scale) {
    double partScale = scale < 1 ? scale : 1 + Math.getExponent(scale);
    return new SsbFacts(
        count(1_500_000 * scale),
        count(30_000 * scale),
        count(2_000 * scale),
        count(200_000 * partScale),
        count(1_000 * scale));
  }

  Iterator<Row> lineorderFile(int file) {
    Iterator<Order> share =
        Parts.share(orders, file, Generator.FILES).mapToObj(this::order).iterator();
    return new LazyIteratorChain<>() {
      @Override
      protected @Nullable Iterator<Row> nextIterator(int count) {
        return share.hasNext() ? share.next().lineRows() : null;
      }
    };
  }

  Iterator<Row> ordersFile(int file) {
    return Parts.share(orders, file, Generator.FILES)
        .mapToObj(position -> order(shuffled(position)).row())
        .iterator();
  }

  /**
   * A permutation of the order numbers: one of a power of two, repeated until it lands in range.
   */
  private long shuffled(long position) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(orders);
    long number = position;
    do {
      for (int round = 0; round < 3; round++) {
        number = (number * 0x9E3779B97F4A7C15L + 1) & ((1L << bits) - 1);
        number ^= number >>> (bits / 2 + 1);
      }
    } while (number >= orders);
    return number;
  }

  private Order order(long number) {
    SplittableRandom random = SsbDimensions.random("orders", number);
    int day = random.nextInt(ORDER_DAYS);
    List<Line> lines = new ArrayList<>();
    for (int left = random.nextInt(1, 8); left > 0; left--) {
      lines.add(
          new Line(
              random.nextInt(parts) + 1,
              random.nextInt(suppliers) + 1,
              random.nextInt(1, 51),
              random.nextInt(11),
              random.nextInt(9),
              DATE_KEYS[day + random.nextInt(30, 91)],
              SsbDimensions.pick(SHIP_MODES, random)));
    }
    // The specification uses the first 8 of every 32 keys.
    int key = Math.toIntExact(number / 8 * 32 + number % 8 + 1);
    return new Order(
        key,
        random.nextInt(customers) + 1,
        DATE_KEYS[day],
        SsbDimensions.pick(PRIORITIES, random),
        random.nextInt(clerks) + 1,
        lines);
  }

  private static int count(double rows) {
    return Math.toIntExact(Math.max(1, Math.round(rows)));
  }

  private record Line(
      int part, int supplier, int quantity, int discount, int tax, int commitDate, String mode) {
    int unitCents() {
      return 90_000 + part / 10 % 20_001 + 100 * (part % 1000);
    }

    int revenue() {
      return quantity * unitCents() * (100 - discount) / 100;
    }
  }

  private record Order(
      int key, int customer, int date, String priority, int clerk, List<Line> lines) {
    int totalCents() {
      int total = 0;
      for (Line line : lines) {
        total += line.revenue() * (100 + line.tax()) / 100;
      }
      return total;
    }

    Row row() {
      return RowFactory.create(
          key, customer, date, priority, totalCents(), SsbDimensions.numbered("Clerk", clerk));
    }

    Iterator<Row> lineRows() {
      int total = totalCents();
      List<Row> rows = new ArrayList<>();
      for (Line line : lines) {
        rows.add(
            RowFactory.create(
                key,
                rows.size() + 1,
                customer,
                line.part(),
                line.supplier(),
                date,
                priority,
                "0",
                line.quantity(),
                line.quantity() * line.unitCents(),
                total,
                line.discount(),
                line.revenue(),
                line.unitCents() * 6 / 10,
                line.tax(),
                line.commitDate(),
                line.mode()));
      }
      return rows.iterator();
    }
  }
}
