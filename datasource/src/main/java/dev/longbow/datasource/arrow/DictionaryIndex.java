package dev.longbow.datasource.arrow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;

/**
 * Which messages make up the dictionary that a batch uses. A dictionary is taken together with all
 * its deltas, even later ones, so that it stays one object for as long as its numbers hold.
 */
final class DictionaryIndex {
  private final Map<Long, NavigableMap<Long, List<MessageBlock>>> versionsById = new HashMap<>();
  private final boolean stream;
  private int size;

  DictionaryIndex(boolean stream) {
    this.stream = stream;
  }

  void add(Message message, MessageBlock block) {
    Flatbuffer.check(message.headerType() == MessageHeader.DictionaryBatch, "is not a dictionary");
    DictionaryBatch batch =
        (DictionaryBatch) Flatbuffer.required(message.header(new DictionaryBatch()));
    add(batch.id(), batch.isDelta(), block);
  }

  void add(long id, boolean delta, MessageBlock block) {
    NavigableMap<Long, List<MessageBlock>> versions =
        versionsById.computeIfAbsent(id, unused -> new TreeMap<>());
    if (!delta || versions.isEmpty()) {
      Flatbuffer.check(stream || versions.isEmpty(), "replaces a dictionary, as only a stream may");
      // A file's dictionary serves all its batches, wherever it lies.
      versions.put(stream ? block.offset() : 0, new ArrayList<>());
    }
    versions.lastEntry().getValue().add(block);
    size++;
  }

  /** The parts of the dictionary in force at a position; none if it is not defined there. */
  List<MessageBlock> find(long id, long position) {
    Map.Entry<Long, List<MessageBlock>> version =
        versionsById.getOrDefault(id, Collections.emptyNavigableMap()).floorEntry(position);
    return version == null ? List.of() : version.getValue();
  }

  long retainedBytes() {
    return 160L * size;
  }
}
