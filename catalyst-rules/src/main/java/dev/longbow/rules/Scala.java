package dev.longbow.rules;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Conversions to and from Scala's collections. */
public final class Scala {
  private Scala() {}

  public static <T> List<T> list(scala.collection.Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  public static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.<T>asScala(Collections.<T>unmodifiableList(items)).toList();
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }
}
