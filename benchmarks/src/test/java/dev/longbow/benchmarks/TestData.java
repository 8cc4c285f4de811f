package dev.longbow.benchmarks;

import dev.longbow.benchmarks.data.Copy;
import dev.longbow.benchmarks.data.Generator;
import dev.longbow.benchmarks.data.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** One local Spark for the module's tests, and tables that are made anew for each test run. */
public final class TestData {
  private static final Path DIRECTORY = emptyDirectory();
  private static final SparkSession BASE =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.plugins", "dev.longbow.LongbowPlugin")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 3)
          .config("spark.sql.warehouse.dir", DIRECTORY.resolve("warehouse").toString())
          .getOrCreate();

  private TestData() {}

  /** A session with settings and views of its own. */
  public static SparkSession session() {
    return BASE.newSession();
  }

  /** The generator's tables, in both copies. */
  public static Tables tables(Generator generator, double scale) throws IOException {
    Tables tables = new Tables(generator, scale, DIRECTORY);
    if (!tables.exist(Copy.ARROW)) {
      SparkSession alone = session();
      alone.conf().set("spark.longbow.enabled", false);
      tables.create(alone, Copy.ARROW);
    }
    return tables;
  }

  private static Path emptyDirectory() {
    try {
      Path directory = Path.of("target", "test-data").toAbsolutePath();
      Tables.delete(directory);
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
