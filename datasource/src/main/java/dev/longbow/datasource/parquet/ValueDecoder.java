package dev.longbow.datasource.parquet;

/** The values of one page. */
interface ValueDecoder {
  /** Appends the chosen values. A selection covers what the last one did, or lies after it. */
  void read(Selection chosen, Values out);
}
