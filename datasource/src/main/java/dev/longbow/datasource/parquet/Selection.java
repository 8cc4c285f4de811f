package dev.longbow.datasource.parquet;

import org.jspecify.annotations.Nullable;

/**
 * Some of the values that one batch covers in one page.
 *
 * @param first the first value covered, counted from the page's start
 * @param span how many values are covered
 * @param picks counted from {@code first} and never decreasing; null for all
 * @param count how many values are wanted
 */
record Selection(int first, int span, int @Nullable [] picks, int count) {
  static Selection all(int first, int span) {
    return new Selection(first, span, null, span);
  }
}
