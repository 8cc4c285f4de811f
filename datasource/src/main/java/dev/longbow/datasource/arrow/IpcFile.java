package dev.longbow.datasource.arrow;

import static dev.longbow.datasource.arrow.Flatbuffer.check;

import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;

/** Opens the file format, always by its footer. */
final class IpcFile {
  private static final int HEADERS_AT_ONCE = 1024;

  private IpcFile() {}

  private record Contents(
      ArrowSchema schema,
      List<MessageBlock> dictionaries,
      List<MessageBlock> batches,
      Map<String, String> metadata) {}

  static ArrowLayout open(ByteSource source, FileTail tail) throws IOException {
    return tail.sealed()
        ? Flatbuffer.parse(
            source, "its footer", tail.footer(), in -> own(source, contents(in, tail)))
        : foreign(
            source,
            Flatbuffer.parse(source, "its footer", tail.footer(), in -> contents(in, tail)));
  }

  private static Contents contents(Flatbuffer in, FileTail tail) {
    Footer footer = Footer.getRootAsFooter(in.bytes());
    long end = tail.footerOffset();
    return new Contents(
        ArrowSchema.parse(in, Flatbuffer.required(footer.schema())),
        blocks(in.count(footer.dictionariesLength(), 24), footer::dictionaries, end),
        blocks(in.count(footer.recordBatchesLength(), 24), footer::recordBatches, end),
        in.pairs(footer.customMetadataLength(), footer::customMetadata));
  }

  private static List<MessageBlock> blocks(int count, IntFunction<Block> entries, long end) {
    List<MessageBlock> blocks = new ArrayList<>(count);
    long unclaimed = end;
    for (int i = 0; i < count; i++) {
      Block entry = entries.apply(i);
      MessageBlock block =
          new MessageBlock(entry.offset(), entry.metaDataLength(), entry.bodyLength());
      check(
          block.offset() >= 0
              && block.offset() < end
              && block.metadataLength() >= 8
              && block.bodyLength() >= 0
              && block.bodyLength() <= end - block.bodyOffset(),
          "lists a batch that lies outside the file");
      check(block.metadataLength() <= Limits.METADATA_BYTES, "lists a header of over 256 MiB");
      unclaimed -= block.metadataLength() + block.bodyLength();
      check(unclaimed >= 0, "lists batches that overlap");
      blocks.add(block);
    }
    return blocks;
  }

  private static ArrowLayout own(ByteSource source, Contents file) {
    DictionaryIndex dictionaries = new DictionaryIndex(false);
    for (int id = 0; id < file.dictionaries().size(); id++) {
      dictionaries.add(id, false, file.dictionaries().get(id));
    }
    List<ArrowField> fields = file.schema().fields();
    Map<String, String> metadata = new HashMap<>(file.schema().metadata());
    metadata.remove(FooterCatalog.VERSION_KEY);
    return new ArrowLayout(
        "Arrow file",
        source.length(),
        fields,
        FooterCatalog.parse(fields, file.batches(), file.metadata()),
        dictionaries,
        Map.copyOf(metadata));
  }

  private static ArrowLayout foreign(ByteSource source, Contents file) throws IOException {
    DictionaryIndex dictionaries = new DictionaryIndex(false);
    forEachMessage(
        source, file.dictionaries(), (in, block) -> dictionaries.add(in.message(), block));
    PgStromBounds bounds = new PgStromBounds(file.schema());
    if (bounds.hasLists()) {
      bounds.useLists(IpcStream.schemaOfFile(source), file.batches().size());
    }
    HeaderCatalog catalog = new HeaderCatalog(file.schema().fields(), bounds);
    forEachMessage(source, file.batches(), catalog::add);
    return new ArrowLayout(
        "Arrow file", source.length(), file.schema().fields(), catalog, dictionaries, Map.of());
  }

  static void forEachMessage(
      ByteSource source, List<MessageBlock> blocks, BiConsumer<Flatbuffer, MessageBlock> action)
      throws IOException {
    for (int start = 0; start < blocks.size(); start += HEADERS_AT_ONCE) {
      List<MessageBlock> some =
          blocks.subList(start, Math.min(blocks.size(), start + HEADERS_AT_ONCE));
      source.prefetch(some.stream().map(MessageBlock::metadataRange).toList());
      for (MessageBlock block : some) {
        Flatbuffer.parse(
            source,
            BatchHeader.describe(block.offset()),
            block.readMetadata(source),
            in -> {
              action.accept(in, block);
              return block;
            });
      }
    }
  }
}
