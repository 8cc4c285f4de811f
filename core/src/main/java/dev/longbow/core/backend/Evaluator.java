package dev.longbow.core.backend;

/** A filter or a projection. */
public interface Evaluator extends AutoCloseable {
  Chunk apply(Chunk input);

  @Override
  default void close() {}
}
