package dev.longbow.core.vector;

import java.io.Serializable;

/** One column of an ordering. */
public record SortKey(int column, boolean ascending, boolean nullsFirst) implements Serializable {}
