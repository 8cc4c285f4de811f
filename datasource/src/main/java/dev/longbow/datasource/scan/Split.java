package dev.longbow.datasource.scan;

import dev.longbow.datasource.format.ReadRequest.Slice;
import dev.longbow.datasource.io.DataFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/** The work of one task. */
record Split(List<Piece> pieces, List<String> hosts) implements InputPartition {
  /**
   * Rows of one file.
   *
   * @param constants as in {@link BoundFile}
   * @param packed three numbers for each slice, which serialise far faster than objects
   * @param first whether no other split has earlier rows of the file
   * @param last whether no other split has later ones
   */
  record Piece(
      DataFile file, List<@Nullable Object> constants, long[] packed, boolean first, boolean last)
      implements Serializable {
    static long[] pack(List<Slice> slices) {
      long[] packed = new long[3 * slices.size()];
      for (int i = 0; i < slices.size(); i++) {
        packed[3 * i] = slices.get(i).block();
        packed[3 * i + 1] = slices.get(i).firstRow();
        packed[3 * i + 2] = slices.get(i).rows();
      }
      return packed;
    }

    List<Slice> slices() {
      List<Slice> slices = new ArrayList<>();
      for (int at = 0; at < packed.length; at += 3) {
        slices.add(new Slice((int) packed[at], packed[at + 1], packed[at + 2]));
      }
      return slices;
    }
  }

  @Override
  public String[] preferredLocations() {
    return hosts.toArray(String[]::new);
  }
}
