package dev.longbow.benchmarks.judge;

/** What became of a statement. */
enum Verdict {
  AGREED_ON_OPERATORS("agreed, on Longbow's operators"),
  AGREED_ON_SCANS("agreed, with only its scans"),
  DIFFERED("differed"),
  ORDER_DEPENDENT("have no one answer in Spark"),
  BREAKS_SPARK("end in an internal error in Spark alone"),
  NONDETERMINISTIC("use chance or the clock"),
  EXTERNAL("name outside files or programs"),
  COMMAND("are commands"),
  REJECTED("are rejected before planning"),
  NO_TABLE("read no table");

  final String description;

  Verdict(String description) {
    this.description = description;
  }
}
