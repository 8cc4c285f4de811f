package dev.longbow.core.operator;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.vector.BatchStream;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * Joins with a build side that every task sees whole, in the probe's order.
 *
 * @param id names the build side among those that an executor holds
 */
public record SharedJoinStep(JoinSpec spec, String id, BuildRows rows) implements Step {
  /** Reads the build side, inside whichever task needs it first. */
  public interface BuildRows extends Serializable {
    BatchStream open();
  }

  @Override
  public List<DataType> output() {
    return spec.output();
  }

  @Override
  public boolean runsOn(Backend backend) {
    return spec.runsOn(backend);
  }

  @Override
  public ChunkStream open(ChunkStream probe, OperatorContext context) {
    return Probing.join(spec, SharedTable.acquire(this, context).table(), probe, context);
  }

  @Override
  public boolean canFail() {
    return spec.canFail();
  }

  @Override
  public int origin(int column) {
    return column < spec.probe().types().size() ? column : -1;
  }
}
