package dev.longbow.datasource.arrow;

import dev.longbow.datasource.format.ByteSource;

/** What the columns of one read share. */
final class ReadSession implements AutoCloseable {
  private final ByteSource source;
  private final DictionaryIndex dictionaries;
  private final boolean caseSensitive;
  private final WindowPool windows;
  private final Decompressor decompressor;

  ReadSession(ByteSource source, DictionaryIndex dictionaries, boolean caseSensitive) {
    this.source = source;
    this.dictionaries = dictionaries;
    this.caseSensitive = caseSensitive;
    this.windows = new WindowPool(source);
    this.decompressor = new Decompressor(windows.newWindow());
  }

  ByteSource source() {
    return source;
  }

  DictionaryIndex dictionaries() {
    return dictionaries;
  }

  boolean caseSensitive() {
    return caseSensitive;
  }

  Window newWindow() {
    return windows.newWindow();
  }

  Decompressor decompressor() {
    return decompressor;
  }

  @Override
  public void close() {
    windows.close();
  }
}
