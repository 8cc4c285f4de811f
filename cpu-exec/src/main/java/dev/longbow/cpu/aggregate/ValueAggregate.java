package dev.longbow.cpu.aggregate;

import dev.longbow.core.backend.AggregateCall;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An aggregate of one column's values that is null for a group with none. */
abstract class ValueAggregate implements Aggregate {
  private final int argument;

  /** The groups without a value. Not kept until a null comes: up to then each has one. */
  private boolean @Nullable [] empty;

  private int capacity;
  private int filled;

  ValueAggregate(AggregateCall call) {
    argument = call.arguments().get(0);
  }

  abstract void growState(int groups);

  abstract int bytesPerGroup();

  /** Adds flat values of which none is null. */
  abstract void add(Vector values, int[] groups, boolean grouped, Scratch scratch);

  @Override
  public final void grow(int groups) {
    if (empty != null) {
      empty = Arrays.copyOf(empty, groups);
      Arrays.fill(empty, capacity, groups, true);
    }
    capacity = groups;
    growState(groups);
  }

  @Override
  public void add(GroupedRows rows, Scratch scratch) {
    GroupedRows.Values values = rows.values(argument, scratch.child(0));
    int count = values.vector().size();
    int[] groups = values.groups();
    if (empty != null || count < rows.batch().rows()) {
      boolean[] flags = emptyGroups();
      for (int i = 0; i < count; i++) {
        flags[groups[i]] = false;
      }
    }
    filled = rows.groupCount();
    add(values.vector(), groups, rows.grouped(), scratch.child(1));
  }

  @Override
  public final long sizeInBytes() {
    return (bytesPerGroup() + 1L) * capacity;
  }

  final boolean[] emptyGroups() {
    if (empty == null) {
      empty = new boolean[capacity];
      Arrays.fill(empty, filled, capacity, true);
    }
    return empty;
  }

  /** The nulls of the result. */
  final boolean @Nullable [] nulls(int groups) {
    return filled < groups ? emptyGroups() : empty;
  }
}
