package dev.longbow.rules.parquet;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/**
 * A configuration that is serialised without the note of where each property came from. Hadoop
 * gzips those notes one by one, which is most of what Spark's broadcast costs for every scan.
 */
final class BriefConfiguration extends Configuration {
  BriefConfiguration(Configuration full) {
    super(full);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Properties properties = getProps();
    WritableUtils.writeVInt(out, properties.size());
    for (Map.Entry<Object, Object> property : properties.entrySet()) {
      Text.writeString(out, (String) property.getKey());
      Text.writeString(out, (String) property.getValue());
      WritableUtils.writeCompressedStringArray(out, null);
    }
  }
}
