package dev.longbow.cpu.expr;

import dev.longbow.core.expr.Builtin;
import dev.longbow.core.expr.Expr;
import dev.longbow.core.vector.Storage;
import dev.longbow.cpu.view.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Turns expressions into nodes. */
final class Compiler {
  private final boolean usesDictionaries;

  /** Whether merely reading a column may fail, because a projection below has put off its work. */
  private final boolean columnsCanFail;

  private Compiler(boolean usesDictionaries, boolean columnsCanFail) {
    this.usesDictionaries = usesDictionaries;
    this.columnsCanFail = columnsCanFail;
  }

  static Node compile(Expr expr) {
    return expr instanceof Expr.Column column
        ? new ColumnNode(column.ordinal())
        : new RootNode(expr, failing -> new Compiler(true, failing).node(expr));
  }

  /** Only the true rows of the result can be trusted: a null comes out as false. */
  static Node compileCondition(Expr condition) {
    return new RootNode(condition, failing -> new Compiler(true, failing).condition(condition));
  }

  private boolean canFail(Expr expr) {
    return expr.canFail() || (columnsCanFail && !(expr instanceof Expr.Literal));
  }

  private Node condition(Expr expr) {
    List<Expr> terms = Conjuncts.of(expr, canFail(expr));
    return conjunction(canFail(expr) ? terms : Conjuncts.withoutImpliedNullTests(terms), true);
  }

  private Node node(Expr expr) {
    if (expr instanceof Expr.Column column) {
      return new ColumnNode(column.ordinal());
    } else if (expr instanceof Expr.Literal literal) {
      return new LiteralNode(literal);
    }
    Set<Expr.Column> columns = usesDictionaries ? Exprs.columns(expr) : Set.of();
    boolean nullTest =
        Exprs.negatedOperand(expr) instanceof Expr.IsNull || expr instanceof Expr.IsNull;
    if (columns.size() == 1 && !nullTest && !canFail(expr)) {
      return new PerEntry(columns.iterator().next(), new Compiler(false, false).operator(expr));
    }
    return operator(expr);
  }

  private Node operator(Expr expr) {
    Range range = Range.of(expr);
    if (range != null) {
      return test(range.operand(), range);
    } else if (expr instanceof Expr.And) {
      return conjunction(Conjuncts.of(expr, canFail(expr)), false);
    } else if (expr instanceof Expr.Or) {
      return new Negation(conjunction(Conjuncts.of(new Expr.Not(expr), canFail(expr)), false));
    } else if (expr instanceof Expr.Not not) {
      return not.operand() instanceof Expr.IsNull test
          ? new NullTest(node(test.operand()), false)
          : new Negation(node(not.operand()));
    } else if (expr instanceof Expr.IsNull test) {
      return new NullTest(node(test.operand()), true);
    } else if (expr instanceof Expr.Compare compare) {
      return comparison(compare);
    } else if (expr instanceof Expr.In in) {
      return test(in.operand(), Membership.of(in.operand().type(), in.values()));
    } else if (expr instanceof Expr.Contains contains) {
      return test(contains.operand(), RowTest.contains(contains.part(), contains.position()));
    } else if (expr instanceof Expr.Case choice) {
      return choice(choice);
    } else if (expr instanceof Expr.Coalesce choice) {
      return new CoalesceNode(choice.type(), node(choice.first()), node(choice.second()));
    }
    Expr.Call call = (Expr.Call) expr;
    if (call.function() == Builtin.HASH) {
      List<Expr> values = call.children().subList(0, call.children().size() - 1);
      return new HashNode(call, values.stream().map(this::node).toList());
    }
    return new CallNode(call, operands(call, call.function() != Builtin.OPAQUE));
  }

  private Node conjunction(List<Expr> conjuncts, boolean onlyTruth) {
    List<Conjunction.Term> terms = new ArrayList<>();
    int lastFailing = -1;
    for (Expr conjunct : conjuncts) {
      boolean failing = canFail(conjunct);
      lastFailing = failing ? terms.size() : lastFailing;
      terms.add(new Conjunction.Term(node(conjunct), failing ? 1 : Conjuncts.denseAbove(conjunct)));
    }
    return new Conjunction(terms, onlyTruth ? lastFailing : terms.size());
  }

  private Node choice(Expr.Case first) {
    List<CaseNode.Branch> branches = new ArrayList<>();
    Expr rest = first;
    while (rest instanceof Expr.Case next) {
      branches.add(new CaseNode.Branch(condition(next.condition()), node(next.then())));
      rest = next.otherwise();
    }
    if (rest instanceof Expr.Literal literal) {
      return new CaseNode(first.type(), branches, Vectors.single(first.type(), literal.value()));
    }
    branches.add(new CaseNode.Branch(conjunction(List.of(), true), node(rest)));
    return new CaseNode(first.type(), branches, null);
  }

  private Node comparison(Expr.Compare compare) {

    if (compare.comparison() == Expr.Comparison.EQUAL
        && Storage.of(compare.left().type()) == Storage.BYTES) {
      for (int side = 0; side < 2; side++) {
        if (compare.children().get(side) instanceof Expr.Literal literal
            && literal.value() != null) {
          Expr operand = compare.children().get(1 - side);
          return test(operand, Membership.of(operand.type(), List.of(literal.value())));
        }
      }
    }
    return new TestNode(operands(compare, true), new Comparison(compare.comparison()));
  }

  private Node test(Expr operand, RowTest test) {
    return new TestNode(
        new Operands(List.of(operand), List.of(node(operand)), new boolean[1]), test);
  }

  private Operands operands(Expr expr, boolean stopsAtNull) {
    List<Node> nodes = new ArrayList<>();
    boolean[] guarded = new boolean[expr.children().size()];
    for (Expr child : expr.children()) {
      guarded[nodes.size()] = stopsAtNull && canFail(child);
      nodes.add(node(child));
    }
    return new Operands(expr.children(), nodes, guarded);
  }
}
