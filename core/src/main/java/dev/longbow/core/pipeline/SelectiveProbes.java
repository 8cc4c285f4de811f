package dev.longbow.core.pipeline;

import dev.longbow.core.backend.Chunk;
import dev.longbow.core.backend.JoinTable;
import java.util.Comparator;
import java.util.List;

/**
 * Drops the rows that a chain of joins is going to drop, trying the most selective table first.
 * Selectivity is measured on the rows themselves, and again now and then as they change.
 */
final class SelectiveProbes {
  private static final int CHUNKS_BETWEEN_MEASUREMENTS = 128;

  /** A table that passes more than this share is not worth probing twice. */
  private static final double MAX_PASS_RATE = 0.5;

  /** A table to probe, and whether its own join is the next step anyway. */
  record Candidate(JoinTable.Prober prober, boolean joinsNext) {}

  private record Measured(Candidate candidate, double passRate) {}

  private final List<Candidate> candidates;
  private List<Candidate> chosen = List.of();
  private long chunks;

  SelectiveProbes(List<Candidate> candidates) {
    this.candidates = candidates;
  }

  Chunk apply(Chunk input) {
    if (input.rows() > 0 && chunks++ % CHUNKS_BETWEEN_MEASUREMENTS == 0) {
      choose(input);
    }
    Chunk rows = input;
    for (int i = 0; i < chosen.size() && rows.rows() > 0; i++) {
      rows = chosen.get(i).prober.matching(rows);
    }
    return rows;
  }

  private void choose(Chunk sample) {
    chosen =
        candidates.stream()
            .map(
                each ->
                    new Measured(
                        each, each.prober.matching(sample).rows() / (double) sample.rows()))
            .filter(each -> each.passRate <= MAX_PASS_RATE)
            .sorted(Comparator.comparingDouble(Measured::passRate))
            .map(Measured::candidate)
            .toList();
    if (!chosen.isEmpty() && chosen.get(chosen.size() - 1).joinsNext) {
      chosen = chosen.subList(0, chosen.size() - 1);
    }
  }
}
