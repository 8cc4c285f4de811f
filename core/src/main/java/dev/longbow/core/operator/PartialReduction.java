package dev.longbow.core.operator;

import dev.longbow.core.backend.Accumulator;
import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.memory.Reservation;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel whose result a later operator reduces again, so it never spills. When it is full it
 * emits what it has; and if that was hardly less than it took in, later rows bypass it.
 */
final class PartialReduction {
  /** Past this, a table costs more in cache misses than it saves in shuffling. */
  private static final long MAX_BYTES = 256 << 20;

  private static final double POOR_REDUCTION = 0.7;

  private final Feed input;
  private final OperatorContext context;
  private final Supplier<Accumulator> kernels;
  private final UnaryOperator<ChunkStream> bypass;
  private final Reservation memory;
  private boolean poor;
  private boolean ended;

  private PartialReduction(
      Feed input,
      OperatorContext context,
      Supplier<Accumulator> kernels,
      UnaryOperator<ChunkStream> bypass) {
    this.input = input;
    this.context = context;
    this.kernels = kernels;
    this.bypass = bypass;
    memory = context.reserve(MAX_BYTES);
  }

  /** {@code bypass} puts input rows in the shape of the kernel's result. */
  static ChunkStream run(
      Feed input,
      OperatorContext context,
      Supplier<Accumulator> kernels,
      UnaryOperator<ChunkStream> bypass) {
    return Chunks.flatten(new PartialReduction(input, context, kernels, bypass)::nextRound);
  }

  private @Nullable ChunkStream nextRound() {
    memory.close();
    if (ended) {
      return null;
    }
    if (poor) {
      ended = true;
      return bypass.apply(input);
    }
    Accumulator kernel = context.own(kernels.get());
    ended = input.fill(kernel, memory);
    poor = kernel.rows() > POOR_REDUCTION * input.rowsAdded();
    return context.drain(kernel);
  }
}
