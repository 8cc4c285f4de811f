package dev.longbow.core.backend;

/** A kernel that takes in rows and gives its result at the end. */
public interface Accumulator extends AutoCloseable {
  void add(Chunk input);

  /** A hint that it will come to hold so many times as much, which spares it growing by steps. */
  default void expect(double times) {}

  /** The memory held, plus what draining will need. Cheap enough to ask after every chunk. */
  long sizeInBytes();

  /** The rows held, which for an aggregator is the number of groups. May overestimate. */
  long rows();

  /** The result. Called once, after the last {@link #add}; valid until this kernel is closed. */
  ChunkStream drain();

  @Override
  default void close() {}
}
