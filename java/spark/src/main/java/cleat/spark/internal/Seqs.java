package cleat.spark.internal;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's sequences. */
final class Seqs {
  private Seqs() {}

  static <T> Seq<T> of(T element) {
    return copyOf(List.of(element));
  }

  static <T> Seq<T> copyOf(List<T> elements) {
    return CollectionConverters.asScala(elements).toList();
  }
}
