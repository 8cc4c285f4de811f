package dev.longbow.benchmarks.data;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** The rows of SSB's four dimensions, each a function of its number, which counts from 1. */
final class SsbDimensions {
  static final int DAYS = 2557;
  static final StructType DATES =
      StructType.fromDDL(
          """
          d_datekey int, d_date string, d_dayofweek string, d_month string, d_year int,
          d_yearmonthnum int, d_yearmonth string, d_daynuminweek int, d_daynuminmonth int,
          d_daynuminyear int, d_monthnuminyear int, d_weeknuminyear int, d_sellingseason string,
          d_lastdayinweekfl boolean, d_lastdayinmonthfl boolean, d_holidayfl boolean,
          d_weekdayfl boolean""");
  static final StructType CUSTOMER =
      StructType.fromDDL(
          """
          c_custkey int, c_name string, c_address string, c_city string, c_nation string,
          c_region string, c_phone string, c_mktsegment string""");
  static final StructType SUPPLIER =
      StructType.fromDDL(
          """
          s_suppkey int, s_name string, s_address string, s_city string, s_nation string,
          s_region string, s_phone string""");
  static final StructType PART =
      StructType.fromDDL(
          """
          p_partkey int, p_name string, p_mfgr string, p_category string, p_brand1 string,
          p_color string, p_type string, p_size int, p_container string""");

  private static final LocalDate FIRST_DAY = LocalDate.of(1992, 1, 1);
  private static final List<String> REGIONS = list("AFRICA,AMERICA,ASIA,EUROPE,MIDDLE EAST");

  /** Five for each region, in the regions' order. */
  private static final List<String> NATIONS =
      list(
          """
          ALGERIA,ETHIOPIA,KENYA,MOROCCO,MOZAMBIQUE,ARGENTINA,BRAZIL,CANADA,PERU,UNITED STATES,\
          CHINA,INDIA,INDONESIA,JAPAN,VIETNAM,FRANCE,GERMANY,ROMANIA,RUSSIA,UNITED KINGDOM,\
          EGYPT,IRAN,IRAQ,JORDAN,SAUDI ARABIA""");

  private static final List<String> SEGMENTS =
      list("AUTOMOBILE,BUILDING,FURNITURE,HOUSEHOLD,MACHINERY");
  private static final List<String> SEASONS =
      list(
          """
          Winter,Winter,Winter,Spring,Summer,Summer,Summer,Summer,Fall,Fall,Christmas,Christmas""");
  private static final Set<Integer> HOLIDAYS = Set.of(101, 704, 1224, 1225);
  private static final List<String> COLORS =
      list(
          """
          almond,aquamarine,azure,beige,black,blue,brown,chocolate,coral,cream,cyan,firebrick,\
          green,grey,indian,ivory,khaki,lavender,lemon,lime,magenta,maroon,navy,olive,orange,\
          pink,plum,purple,red,salmon,turquoise,violet,white,yellow""");
  private static final List<String> GRADES = list("STANDARD,SMALL,MEDIUM,LARGE,ECONOMY,PROMO");
  private static final List<String> FINISHES = list("ANODIZED,BURNISHED,PLATED,POLISHED,BRUSHED");
  private static final List<String> METALS = list("TIN,NICKEL,BRASS,STEEL,COPPER");
  private static final List<String> SIZES = list("SM,LG,MED,JUMBO,WRAP");
  private static final List<String> CONTAINERS = list("CASE,BOX,BAG,JAR,PKG,PACK,CAN,DRUM");

  private SsbDimensions() {}

  /** The key, as yyyymmdd, of the calendar's day of that number. */
  static int dateKey(int number) {
    LocalDate day = FIRST_DAY.plusDays(number - 1L);
    return day.getYear() * 10_000 + day.getMonthValue() * 100 + day.getDayOfMonth();
  }

  static Row date(int number) {
    LocalDate day = FIRST_DAY.plusDays(number - 1L);
    int key = dateKey(number);
    DayOfWeek weekday = day.getDayOfWeek();
    return RowFactory.create(
        key,
        format(day, "MMMM d, yyyy"),
        format(day, "EEEE"),
        format(day, "MMMM"),
        day.getYear(),
        key / 100,
        format(day, "MMMyyyy"),
        weekday.getValue() % 7 + 1,
        day.getDayOfMonth(),
        day.getDayOfYear(),
        day.getMonthValue(),
        day.getDayOfYear() / 7 + 1,
        SEASONS.get(day.getMonthValue() - 1),
        weekday == DayOfWeek.SATURDAY,
        day.getDayOfMonth() == day.lengthOfMonth(),
        HOLIDAYS.contains(key % 10_000),
        weekday != DayOfWeek.SATURDAY && weekday != DayOfWeek.SUNDAY);
  }

  static Row customer(int key) {
    SplittableRandom random = random("customer", key);
    List<Object> values = business("Customer", key, random);
    values.add(pick(SEGMENTS, random));
    return RowFactory.create(values.toArray());
  }

  static Row supplier(int key) {
    return RowFactory.create(business("Supplier", key, random("supplier", key)).toArray());
  }

  static Row part(int key) {
    SplittableRandom random = random("part", key);
    String maker = "MFGR#" + random.nextInt(1, 6);
    String category = maker + random.nextInt(1, 6);
    return RowFactory.create(
        key,
        pick(COLORS, random) + " " + pick(COLORS, random),
        maker,
        category,
        category + random.nextInt(1, 41),
        pick(COLORS, random),
        pick(GRADES, random) + " " + pick(FINISHES, random) + " " + pick(METALS, random),
        random.nextInt(1, 51),
        pick(SIZES, random) + " " + pick(CONTAINERS, random));
  }

  /** A row's own random numbers, so that no row depends on how the table is split. */
  static SplittableRandom random(String table, long row) {
    return new SplittableRandom(((long) table.hashCode() << 32) + row);
  }

  static String pick(List<String> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  static String numbered(String prefix, int number) {
    return prefix + "#" + Integer.toString(1_000_000_000 + number).substring(1);
  }

  private static List<Object> business(String kind, int key, SplittableRandom random) {
    int nation = random.nextInt(NATIONS.size());
    String city = String.format(Locale.ROOT, "%-9.9s%d", NATIONS.get(nation), random.nextInt(10));
    int[] letters = random.ints(random.nextInt(6, 26), 'a', 'z' + 1).toArray();
    String phone =
        Stream.of(
                nation + 10,
                random.nextInt(100, 1000),
                random.nextInt(100, 1000),
                random.nextInt(1000, 10_000))
            .map(String::valueOf)
            .collect(Collectors.joining("-"));
    return new ArrayList<>(
        List.of(
            key,
            numbered(kind, key),
            new String(letters, 0, letters.length),
            city,
            NATIONS.get(nation),
            REGIONS.get(nation / 5),
            phone));
  }

  private static String format(LocalDate day, String pattern) {
    return day.format(DateTimeFormatter.ofPattern(pattern, Locale.US));
  }

  private static List<String> list(String commaSeparated) {
    return List.of(commaSeparated.split(","));
  }
}
