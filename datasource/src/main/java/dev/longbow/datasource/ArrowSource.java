package dev.longbow.datasource;

/** The same source under the name {@code arrow}. */
public final class ArrowSource extends LongbowSource {
  public static final String ALIAS = "arrow";

  @Override
  public String shortName() {
    return ALIAS;
  }
}
