package dev.longbow.core.pipeline;

import dev.longbow.core.operator.EvaluateAllStep;
import dev.longbow.core.operator.FilterStep;
import dev.longbow.core.operator.FirstRowsStep;
import dev.longbow.core.operator.ProjectStep;
import dev.longbow.core.operator.Step;
import dev.longbow.core.operator.TopNStep;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A projection computes a column only when it is used, and so may fail later, or never. */
public final class DeferredErrors {
  private DeferredErrors() {}

  /** Has deferred columns computed for just the rows for which Spark computes them. */
  public static List<Pipeline.Stage> asInSpark(Collection<Pipeline.Stage> stages) {
    List<Pipeline.Stage> result = new ArrayList<>();
    boolean deferred = false;
    for (Pipeline.Stage stage : stages) {
      List<Step> steps = new ArrayList<>();
      for (Step step : stage.steps()) {
        // Spark sorts whole rows before it keeps the best, so it meets errors in rows that we drop.
        if (deferred && (step instanceof TopNStep || step instanceof FirstRowsStep)) {
          steps.add(new EvaluateAllStep(step.output()));
        }
        steps.addAll(
            deferred && step instanceof FilterStep filter ? filter.byConjunct() : List.of(step));
        deferred |= arise(step);
      }
      result.add(new Pipeline.Stage(steps, stage.meter()));
    }
    return result;
  }

  public static boolean arise(Step step) {
    return step instanceof ProjectStep && step.canFail();
  }
}
