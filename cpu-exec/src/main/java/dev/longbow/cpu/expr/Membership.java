package dev.longbow.cpu.expr;

import dev.longbow.core.vector.BytesVector;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import dev.longbow.core.vector.VectorBuilder;
import dev.longbow.core.vector.Words;
import dev.longbow.cpu.keys.KeyLookup;
import dev.longbow.cpu.view.Bytes;
import dev.longbow.cpu.view.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;

/** Tests whether a value is one of some literals. */
final class Membership {
  private static final int MAX_COMPARED_STRINGS = 4;

  private Membership() {}

  static RowTest of(DataType type, List<Object> values) {
    VectorBuilder builder = new VectorBuilder(type);
    values.forEach(builder::appendValue);
    Vector literals = builder.build();
    if (literals instanceof BytesVector strings && areFewAndShort(strings)) {
      return (operands, count, rows, scratch) ->
          selectStrings((BytesVector) operands[0], strings, rows, scratch);
    }
    KeyLookup.Finder finder = KeyLookup.of(List.of(literals), new int[values.size()]).finder();
    return (operands, count, rows, scratch) -> finder.find(operands, count, rows);
  }

  private static boolean areFewAndShort(BytesVector strings) {
    int[] offsets = strings.offsets();
    return strings.size() <= MAX_COMPARED_STRINGS
        && IntStream.range(0, strings.size())
            .allMatch(i -> offsets[i + 1] - offsets[i] <= Bytes.SHORT);
  }

  private static int selectStrings(
      BytesVector strings, BytesVector literals, int[] rows, Scratch scratch) {
    int count = strings.size();
    if (literals.size() == 1) {
      return selectEqual(strings, literals, 0, rows);
    }
    int[] places = scratch.ints(count);
    Arrays.fill(places, 0, count, -1);
    for (int literal = 0; literal < literals.size(); literal++) {
      int found = selectEqual(strings, literals, literal, rows);
      for (int i = 0; i < found; i++) {
        places[rows[i]] = literal;
      }
    }
    return Rows.whereNotNegative(places, count, rows);
  }

  /** Compares lengths, and as many bytes as the literal has, without a branch. */
  private static int selectEqual(
      BytesVector strings, BytesVector literals, int literal, int[] rows) {
    int at = literals.offsets()[literal];
    int length = literals.offsets()[literal + 1] - at;
    long first = Words.getLong(literals.data(), at);
    long second = Words.getLong(literals.data(), at + 8);
    long firstMask = Bytes.mask(length);
    long secondMask = Bytes.mask(Math.max(0, length - 8));
    int[] offsets = strings.offsets();
    byte[] data = strings.data();
    int count = strings.size();
    int found = 0;
    for (int i = 0; i < count; i++) {
      int start = offsets[i];
      long difference =
          ((Words.getLong(data, start) ^ first) & firstMask)
              | ((Words.getLong(data, start + 8) ^ second) & secondMask)
              | ((offsets[i + 1] - start) ^ length);
      rows[found] = i;
      found += Long.numberOfLeadingZeros(difference) >>> 6;
    }
    return found;
  }
}
