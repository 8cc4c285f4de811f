package dev.longbow.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.util.Text;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class IndexTest extends WriteTestBase {
  /** Adds a file of four batches with no statistics, as Arrow's own library writes it. */
  private Path addFile(String name, long from) throws IOException {
    Path file = Files.createDirectories(Path.of(table())).resolve(name);
    try (BufferAllocator memory = new RootAllocator();
        BigIntVector ids = new BigIntVector("id", memory);
        VarCharVector texts = new VarCharVector("s", memory);
        VectorSchemaRoot batch = VectorSchemaRoot.of(ids, texts);
        FileOutputStream out = new FileOutputStream(file.toFile());
        ArrowFileWriter writer = new ArrowFileWriter(batch, null, out.getChannel())) {
      for (long start = from; start < from + 400; start += 100) {
        batch.allocateNew();
        for (int row = 0; row < 100; row++) {
          ids.setSafe(row, start + row);
          if (start > from) {
            texts.setSafe(row, new Text("v" + (start + row)));
          }
        }
        batch.setRowCount(100);
        writer.writeBatch();
      }
    }
    return file;
  }

  private long batchesRead(String filter, long rows) {
    Dataset<Row> query = read().where(filter);
    long batches = ScanCounters.batchesRead(query);
    assertThat(read().where(filter).count()).isEqualTo(rows);
    return batches;
  }

  @Test
  void givesFilesWithoutStatisticsTrueOnes() throws IOException {
    Path first = addFile("a.arrow", 0);
    addFile("b.arrow", 400);
    FileTime modified = Files.getLastModifiedTime(first);
    assertThat(batchesRead("id = 150", 1)).isEqualTo(8);

    assertThat(longbow("index", table())).contains("2 files added, 0 kept, 0 dropped");

    assertThat(batchesRead("id = 150", 1)).isEqualTo(1);
    assertThat(batchesRead("s IS NULL", 200)).isEqualTo(2);
    assertThat(batchesRead("s LIKE 'v7%'", 100)).isEqualTo(1);
    assertThat(Files.getLastModifiedTime(first)).isEqualTo(modified);
    assertThat(files()).containsExactly("_longbow_index", "a.arrow", "b.arrow");
    assertThat(longbow("inspect", table())).contains("computed by longbow index", "12.5%");
  }

  @Test
  void anEntryIsVoidOnceItsFileChanges() throws IOException {
    Path first = addFile("a.arrow", 1200);
    addFile("b.arrow", 400);
    Path gone = addFile("c.arrow", 800);
    longbow("index", table());

    Path other = addFile("other.arrow", 1600);
    assertThat(Files.size(other)).isEqualTo(Files.size(first));
    Files.setLastModifiedTime(other, Files.getLastModifiedTime(first));
    Files.move(other, first, StandardCopyOption.REPLACE_EXISTING);
    Files.delete(gone);
    addFile("d.arrow", 2000);
    assertThat(batchesRead("id = 1700", 1)).isEqualTo(8);

    assertThat(longbow("index", table())).contains("2 files added, 1 kept, 2 dropped");
    assertThat(batchesRead("id = 1700", 1)).isEqualTo(1);
    assertThat(longbow("index", table())).contains("0 files added, 3 kept, 0 dropped");
  }

  @Test
  void planningOpensNoFooter() throws IOException {
    addFile("a.arrow", 0);
    longbow(
        "index",
        "failing://" + table(),
        "--option",
        "fs.failing.impl=" + FailingFileSystem.class.getName());
    // Under another name the same files are new to the cache of footers.
    spark.conf().set("fs.failing.impl", FailingFileSystem.class.getName());
    Path moved = Files.move(Path.of(table()), temp.resolve("moved"));
    FailingFileSystem.OPENED.clear();

    Dataset<Row> table = spark.read().format("longbow").load("failing://" + moved);

    assertThat(table.where("id > 1000").collectAsList()).isEmpty();
    assertThat(FailingFileSystem.OPENED).containsExactly("_longbow_index");
  }

  @Test
  void aDamagedIndexIsPassedOverAndRebuilt() throws IOException {
    addFile("a.arrow", 0);
    longbow("index", table());
    Path index = Path.of(table(), "_longbow_index");
    byte[] bytes = Files.readAllBytes(index);
    bytes[bytes.length - 6] ^= 1;
    Files.write(index, bytes);

    assertThat(batchesRead("id = 150", 1)).isEqualTo(4);
    assertThat(longbow("index", table())).contains("1 files added");
    assertThat(batchesRead("id = 150", 1)).isEqualTo(1);
  }
}
