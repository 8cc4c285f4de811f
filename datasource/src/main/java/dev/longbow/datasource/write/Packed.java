package dev.longbow.datasource.write;

import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.util.Utils;

/**
 * A task's input or result in Java's serialised form. Spark sends those with the cluster's
 * serializer, and Kryo can make neither records nor immutable lists.
 */
public final class Packed<T> implements WriterCommitMessage {
  private final byte[] bytes;

  public Packed(T value) {
    bytes = Utils.serialize(value);
  }

  public T unpack() {
    return Utils.deserialize(bytes, Utils.getContextOrSparkClassLoader());
  }
}
