package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.SparkHash;
import dev.longbow.core.vector.Vector;
import dev.longbow.cpu.view.Vectors;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.LongType;

/** Hashes its operands one at a time, each while it is still in the processor's cache. */
final class HashNode implements Node {
  private final Expr.Call call;
  private final List<Node> operands;

  /** The operands are those before the seed. */
  HashNode(Expr.Call call, List<Node> operands) {
    this.call = call;
    this.operands = operands;
  }

  @Override
  public Vector evaluate(Batch input, Scratch into) {
    SparkHash hash = call.type() instanceof LongType ? SparkHash.XXHASH64 : SparkHash.MURMUR3;
    long[] hashes = into.longs(input.rows());
    Arrays.fill(hashes, 0, input.rows(), (Long) call.literal(operands.size()));
    for (Node operand : operands) {
      hash.mix(operand.evaluate(input, into.child(0)), hashes);
    }
    return Vectors.ofLongs(call.type(), input.rows(), hashes, null, into);
  }
}
