package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longbow.examples.ArchiveJdbcTable;
import dev.longbow.examples.CsvToArrow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Properties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class WriteExamplesTest extends WriteTestBase {
  @Test
  void convertsCsv() throws IOException {
    Path csv = temp.resolve("sales.csv");
    Files.writeString(csv, "customer,day,note\n2,2025-01-02,\"a, \"\"b\"\"\nc\"\n1,2025-01-01,\n");

    CsvToArrow.convert(spark, csv.toString(), table(), "interleaved(customer, day)");

    assertThat(read().schema().toDDL()).isEqualTo("customer INT,day DATE,note STRING");
    assertThat(textOf(read()))
        .containsExactly("{1, 2025-01-01, null}", "{2, 2025-01-02, a, \"b\"\nc}");
  }

  @Test
  void theViewHoldsEachRowOnceAsTheArchiveGrows() throws SQLException {
    String url = "jdbc:h2:mem:archive";
    try (Connection connection = DriverManager.getConnection(url);
        Statement database = connection.createStatement()) {
      database.execute("CREATE TABLE orders (id BIGINT, placed DATE)");
      database.execute(
          "INSERT INTO orders VALUES (1, DATE '2023-05-01'), (2, DATE '2024-05-01'),"
              + " (3, DATE '2025-05-01'), (4, NULL)");
      Dataset<Row> live = spark.read().jdbc(url, "orders", new Properties());

      Dataset<Row> all =
          ArchiveJdbcTable.archive(live, "placed", LocalDate.of(2024, 1, 1), table());
      assertThat(idsOf(all)).containsExactly(1L, 2L, 3L, 4L);
      assertThat(idsOf(read())).containsExactly(1L);

      all = ArchiveJdbcTable.archive(live, "placed", LocalDate.of(2025, 1, 1), table());
      database.execute("DELETE FROM orders WHERE placed < DATE '2025-01-01'");
      assertThat(idsOf(all)).containsExactly(1L, 2L, 3L, 4L);
      assertThat(idsOf(read())).containsExactly(1L, 2L);
    }
  }
}
