package dev.longbow.datasource.index;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The sidecar's bytes: lines of JSON in gzip, which docs/format.md describes. */
final class IndexFile {
  private static final String VERSION_KEY = "longbowIndex";
  private static final int VERSION = 1;
  private static final int BUFFER_BYTES = 1 << 16;

  private static final ObjectMapper JSON =
      new ObjectMapper(
              new JsonFactoryBuilder()
                  .rootValueSeparator("\n")
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxDocumentLength(Runtime.getRuntime().maxMemory() / 8)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

  private IndexFile() {}

  /** Reads to the end, where gzip's checksum is, and closes the stream. */
  static List<IndexEntry> read(InputStream in) throws IOException {
    try (in;
        JsonParser lines = JSON.createParser(new GZIPInputStream(in, BUFFER_BYTES))) {
      JsonNode header = JSON.readTree(lines);
      if (header == null || header.path(VERSION_KEY).intValue() != VERSION) {
        throw new IOException("it is not an index of version " + VERSION);
      }
      List<IndexEntry> entries = new ArrayList<>();
      while (lines.nextToken() != null) {
        entries.add(JSON.readValue(lines, IndexEntry.class));
      }
      return entries;
    }
  }

  /** Closes the stream. */
  static void write(OutputStream out, Collection<IndexEntry> entries) throws IOException {
    try (out;
        JsonGenerator lines = JSON.createGenerator(new GZIPOutputStream(out, BUFFER_BYTES))) {
      JSON.writeValue(lines, Map.of(VERSION_KEY, VERSION));
      for (IndexEntry entry : entries) {
        JSON.writeValue(lines, entry);
      }
    }
  }
}
