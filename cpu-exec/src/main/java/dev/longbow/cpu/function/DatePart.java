package dev.longbow.cpu.function;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.vector.IntVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;

/** The year, month or day of a date. */
record DatePart(Builtin part) implements Kernel {
  @Override
  public Vector compute(Vector[] arguments, int count, OddRows odd, Scratch into) {
    int[] days = ((IntVector) arguments[0]).values();
    int[] results = into.ints(count);
    int[] known = Calendar.DATES;
    int shift = part == Builtin.YEAR ? 16 : part == Builtin.MONTH ? 8 : 0;
    int mask = part == Builtin.YEAR ? 0xFFFF : 0xFF;
    for (int i = 0; i < count; i++) {
      int place = days[i] - Calendar.FIRST_DAY;
      results[i] = place >= 0 && place < known.length ? known[place] >>> shift & mask : of(days[i]);
    }
    return new IntVector(DataTypes.IntegerType, count, results, null);
  }

  private int of(int day) {
    LocalDate date = LocalDate.ofEpochDay(day);
    return switch (part) {
      case YEAR -> date.getYear();
      case MONTH -> date.getMonthValue();
      default -> date.getDayOfMonth();
    };
  }

  /** The year, month and day of the dates from 1900 to 2079, packed. */
  private static final class Calendar {
    static final int FIRST_DAY = (int) LocalDate.of(1900, 1, 1).toEpochDay();
    static final int[] DATES =
        IntStream.range(FIRST_DAY, FIRST_DAY + (1 << 16))
            .mapToObj(LocalDate::ofEpochDay)
            .mapToInt(d -> d.getYear() << 16 | d.getMonthValue() << 8 | d.getDayOfMonth())
            .toArray();

    private Calendar() {}
  }
}
