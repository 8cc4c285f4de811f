package dev.longbow.cli;

import java.util.Iterator;
import java.util.List;

/** A command's arguments, taken one by one. */
final class Arguments {
  private final Iterator<String> remaining;

  Arguments(List<String> arguments) {
    remaining = arguments.iterator();
  }

  boolean hasNext() {
    return remaining.hasNext();
  }

  String next() {
    return remaining.next();
  }

  /** The value that must follow the option just taken. */
  String valueOf(String option) {
    if (!remaining.hasNext()) {
      throw new UsageException(option + " needs a value");
    }
    return remaining.next();
  }

  int countOf(String option) {
    String value = valueOf(option);
    if (!value.matches("[1-9]\\d{0,8}")) {
      throw new UsageException(option + " takes a number from 1 to 999999999, not " + value);
    }
    return Integer.parseInt(value);
  }

  /** An argument that is none of the command's options, and so must not look like one. */
  static String operand(String argument) {
    if (argument.matches("--?[a-zA-Z]\\S*")) {
      throw new UsageException("there is no option " + argument);
    }
    return argument;
  }
}
