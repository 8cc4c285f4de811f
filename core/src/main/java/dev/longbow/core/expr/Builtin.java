package dev.longbow.core.expr;

/**
 * What an {@link Expr.Call} computes on ordinary rows. All but the last two give null for a null
 * argument. Rows that overflow the result's type, or divide by zero, are never ordinary.
 */
public enum Builtin {
  /** Numbers of the result's type; or decimals of any types, exact and then rounded half up. */
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Doubles, or decimals. */
  DIVIDE,
  /** Java's {@code %}, on numbers of the result's type. */
  REMAINDER,
  NEGATE,
  /** Between integers, floats and decimals. Values that the target holds exactly are ordinary. */
  CAST,
  /** The same stored integer under another type: a decimal's unscaled long, or the reverse. */
  REINTERPRET,
  /** A float with -0.0 made 0.0 and every NaN made the same one. */
  NORMALIZE,
  /** A double, rounded half up to a literal number of decimal places, from 0 to 9. */
  ROUND,
  /** Of a date. */
  YEAR,
  MONTH,
  DAY_OF_MONTH,
  /** Of a timestamp, in the zone that a literal names. */
  DATE,
  HOUR,
  MINUTE,
  SECOND,
  /** A timestamp, a literal zone and a literal unit from {@code MINUTE} to {@code YEAR}. */
  TRUNCATE_TIME,
  /** Of a string. */
  UPPER,
  LOWER,
  LENGTH,
  TRIM,
  /** Of strings. */
  CONCAT,
  /** A string, a position counted in characters from one, and a length. */
  SUBSTRING,
  /** A string and a literal pattern whose only special characters are {@code %} and {@code _}. */
  LIKE,
  /** Whether a string has a match of a literal, valid regular expression. */
  REGEX,
  /** A JSON string and a literal path. */
  JSON_FIELD,
  /** A struct and a literal ordinal. */
  FIELD,
  /** Of an array or a map. */
  SIZE,
  /** An array and a position from zero. */
  ITEM,
  /** An array and a value of its element type, which is a key type. */
  ARRAY_CONTAINS,
  /** A map and a value of its key type. */
  VALUE_OF_KEY,
  /**
   * Values, and last a literal long seed: {@code hash} if the result is an int, else {@code
   * xxhash64}. Every operand is evaluated and every row is ordinary.
   */
  HASH,
  /** Anything else that is deterministic: no row is ordinary, and nulls are arguments too. */
  OPAQUE
}
