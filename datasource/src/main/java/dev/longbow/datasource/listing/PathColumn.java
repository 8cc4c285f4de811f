package dev.longbow.datasource.listing;

/** A column whose value stands in each file's path. */
public record PathColumn(String name, Origin origin) {
  /** Where in the path it stands. */
  public enum Origin {
    TEXT_CAPTURE,
    NUMBER_CAPTURE,
    DIRECTORY
  }
}
