package dev.longbow.core.pipeline;

import java.io.Serializable;

/** Takes what one task did for one plan node. */
public interface Meter extends Serializable {
  void record(String backend, long rows, long nanos, long spilledBytes);
}
