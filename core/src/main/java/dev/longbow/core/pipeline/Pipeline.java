package dev.longbow.core.pipeline;

import dev.longbow.core.backend.Backend;
import dev.longbow.core.operator.Step;
import dev.longbow.core.scan.ScanRequest;
import dev.longbow.core.vector.BatchStream;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Operators that pass chunks from one to the next inside a task, on one back end.
 *
 * @param memoryLimit the most bytes that one operator holds before it spills
 */
public record Pipeline(
    List<DataType> input, List<Stage> stages, Backends.Choice backend, long memoryLimit)
    implements Serializable {

  /** The steps of one plan node. */
  public record Stage(List<Step> steps, Meter meter) implements Serializable {}

  /** A pipeline's input, opened once the pipeline knows what it needs of it. */
  public interface Source {
    BatchStream open(ScanRequest request);

    /** About how many rows will come; zero if that is unknown. */
    default long expectedRows() {
      return 0;
    }
  }

  /**
   * Starts the pipeline in the calling task. Nothing is read until the first batch is asked for,
   * and everything is released at the last batch or when the task ends.
   *
   * @param buildSide the other input of a leading {@link PartitionedJoinStep}
   */
  public BatchStream run(Source source, @Nullable BatchStream buildSide) {
    return stages.isEmpty()
        ? source.open(ScanRequest.DEFAULT)
        : new PipelineRun(this, source, buildSide);
  }

  public List<Step> steps() {
    return stages.stream().flatMap(stage -> stage.steps.stream()).toList();
  }

  boolean runsOn(Backend candidate) {
    return input.stream().allMatch(candidate::supports)
        && steps().stream()
            .allMatch(
                step ->
                    step.runsOn(candidate) && step.output().stream().allMatch(candidate::supports));
  }
}
