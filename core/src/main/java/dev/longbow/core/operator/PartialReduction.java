package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.memory.Reservation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel whose result a later operator reduces again, so it never spills. When it is full it
 * emits what it has; and if that was hardly less than it took in, later rows bypass it.
 */
final class PartialReduction {
  /** Past this, a table costs more in cache misses than it saves in shuffling. */
  private static final long MAX_BYTES = 256 << 20;

  private static final double POOR_REDUCTION = 0.7;

  private final ChunkStream input;
  private final OperatorContext context;
  private final Supplier<Accumulator> kernels;
  private final Supplier<ChunkStream> bypass;
  private final Reservation memory;
  private long rowsIn;
  private boolean poor;
  private boolean ended;

  private PartialReduction(
      ChunkStream input,
      OperatorContext context,
      Supplier<Accumulator> kernels,
      Supplier<ChunkStream> bypass) {
    this.input = input;
    this.context = context;
    this.kernels = kernels;
    this.bypass = bypass;
    memory = context.reserve(MAX_BYTES);
  }

  /** {@code bypass} gives what is left of the input, in the shape of the kernel's result. */
  static ChunkStream run(
      ChunkStream input,
      OperatorContext context,
      Supplier<Accumulator> kernels,
      Supplier<ChunkStream> bypass) {
    return Chunks.flatten(new PartialReduction(input, context, kernels, bypass)::nextRound);
  }

  private @Nullable ChunkStream nextRound() {
    memory.close();
    if (ended) {
      return null;
    }
    if (poor) {
      ended = true;
      return bypass.get();
    }
    Accumulator kernel = context.own(kernels.get());
    rowsIn = 0;
    ended = Chunks.fill(kernel, Chunks.map(input, this::count), memory);
    poor = kernel.rows() > POOR_REDUCTION * rowsIn;
    return context.drain(kernel);
  }

  private Chunk count(Chunk chunk) {
    rowsIn += chunk.rows();
    return chunk;
  }
}
