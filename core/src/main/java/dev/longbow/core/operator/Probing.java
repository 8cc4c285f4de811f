package dev.longbow.core.operator;

import dev.longbow.core.backend.ChunkStream;
import dev.longbow.core.backend.Evaluator;
import dev.longbow.core.backend.JoinTable;
import dev.longbow.core.expr.Expr;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;

/** A join against a table that is in memory. */
final class Probing {
  private Probing() {}

  /** The whole join, in the probe's order, followed by any build rows on their own. */
  static ChunkStream join(
      JoinSpec spec, JoinTable table, ChunkStream probe, OperatorContext context) {
    JoinSpec.Keep keep = spec.probe().keep();
    if (table.rows() == 0 && spec.dropsUnmatchedProbeRows()) {
      return Chunks.EMPTY;
    }
    JoinTable.Prober prober = prober(spec, table, context);
    ChunkStream joined;
    if (spec.emitsPairs()) {
      joined = Chunks.flatMap(probe, chunk -> prober.pairs(chunk, keep != JoinSpec.Keep.NONE));
    } else if (keep == JoinSpec.Keep.NONE) {
      joined = discard(Chunks.map(probe, prober::flag));
    } else if (keep == JoinSpec.Keep.MATCHED) {
      joined = Chunks.map(probe, prober::matching);
    } else {
      joined = probeRows(spec, Chunks.map(probe, prober::flag), context);
    }
    return context.releasing(Chunks.concat(joined, () -> buildRows(spec, prober, context)), prober);
  }

  static JoinTable.Prober prober(JoinSpec spec, JoinTable table, OperatorContext context) {
    boolean marks = spec.build().keep() != JoinSpec.Keep.NONE;
    return context.own(
        table.prober(spec.probe().types(), spec.probe().keys(), spec.condition(), marks));
  }

  /** Pulls all chunks for the marks that they leave, and yields none. */
  static ChunkStream discard(ChunkStream chunks) {
    return Chunks.flatMap(chunks, chunk -> Chunks.EMPTY);
  }

  /** The probe rows to emit on their own, out of all of them with their flags. */
  static ChunkStream probeRows(JoinSpec spec, ChunkStream flagged, OperatorContext context) {
    return sideRows(spec.probe(), List.of(), padding(spec, spec.build()), flagged, context);
  }

  /** The build rows to emit on their own, once every probe row has been seen. */
  static ChunkStream buildRows(JoinSpec spec, JoinTable.Prober prober, OperatorContext context) {
    if (spec.build().keep() == JoinSpec.Keep.NONE) {
      return Chunks.EMPTY;
    }
    ChunkStream flagged = context.releasing(context.own(prober.flaggedBuildRows()));
    return sideRows(spec.build(), padding(spec, spec.probe()), List.of(), flagged, context);
  }

  private static List<Expr> padding(JoinSpec spec, JoinSpec.Side other) {
    return spec.emitsPairs()
        ? other.types().stream().<Expr>map(type -> new Expr.Literal(null, type)).toList()
        : List.of();
  }

  private static ChunkStream sideRows(
      JoinSpec.Side side,
      List<Expr> before,
      List<Expr> after,
      ChunkStream flagged,
      OperatorContext context) {
    if (side.keep() == JoinSpec.Keep.FLAGGED) {
      return flagged;
    }
    Expr matched = new Expr.Column(side.types().size(), DataTypes.BooleanType);
    Expr wanted = side.keep() == JoinSpec.Keep.MATCHED ? matched : new Expr.Not(matched);
    List<Expr> columns =
        Stream.of(before, ProjectStep.columns(side.types()), after).flatMap(List::stream).toList();
    Evaluator filter = context.own(context.backend().filter(wanted));
    Evaluator project = context.own(context.backend().project(columns));
    return context.releasing(
        Chunks.map(flagged, chunk -> project.apply(filter.apply(chunk))), project, filter);
  }
}
