package dev.longbow.core.memory;

import dev.longbow.core.frame.FrameReader;
import dev.longbow.core.frame.FrameWriter;
import dev.longbow.core.vector.Batch;
import dev.longbow.core.vector.BatchStream;
import dev.longbow.core.vector.Picker;
import dev.longbow.core.vector.Scratch;
import dev.longbow.core.vector.Sizes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Batches set aside in Spark's local directories, encrypted where Spark's own spills are. */
public final class SpillFile implements AutoCloseable {
  private static final int MAX_FRAME_ROWS = 8192;

  private final List<DataType> types;
  private final LongConsumer onWrite;
  private final File file =
      SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2();
  private final List<Closeable> streams = new ArrayList<>();
  private @Nullable DataOutputStream out;
  private long frames;
  private long rows;
  private long largestBatchBytes;

  /** The callback gets the bytes of each write. */
  public SpillFile(List<DataType> types, LongConsumer onWrite) {
    this.types = types;
    this.onWrite = onWrite;
  }

  public long rows() {
    return rows;
  }

  public long largestBatchBytes() {
    return largestBatchBytes;
  }

  /** Appends a batch, using an encoder that files may share. */
  public void write(Batch batch, FrameWriter encoder) {
    try {
      if (out == null) {
        OutputStream plain = new BufferedOutputStream(new FileOutputStream(file));
        streams.add(plain);
        out = new DataOutputStream(SparkEnv.get().serializerManager().wrapForEncryption(plain));
      }
      Picker picker = new Picker();
      for (int start = 0; start < batch.rows(); start += MAX_FRAME_ROWS) {
        Batch part = picker.slice(batch, start, Math.min(MAX_FRAME_ROWS, batch.rows() - start));
        largestBatchBytes = Math.max(largestBatchBytes, Sizes.asRows(part));
        encoder.encode(part, 0);
        out.writeInt(encoder.length());
        out.write(encoder.bytes(), 0, encoder.length());
        onWrite.accept(encoder.length());
        frames++;
      }
      rows += batch.rows();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot spill to " + file, e);
    }
  }

  /** Ends the writing and lets go of the file's descriptor. */
  public void finish() {
    try {
      if (out != null) {
        out.close();
        out = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot spill to " + file, e);
    }
  }

  /** All batches, from the start. May be called again. */
  public BatchStream read() {
    finish();
    return new BatchStream() {
      private final FrameReader decoder = new FrameReader(types);
      private final Scratch scratch = new Scratch();
      private @Nullable DataInputStream in;
      private long remaining = frames;

      @Override
      public @Nullable Batch next() {
        if (remaining == 0) {
          return null;
        }
        try {
          if (in == null) {
            InputStream plain = new BufferedInputStream(new FileInputStream(file));
            streams.add(plain);
            in = new DataInputStream(SparkEnv.get().serializerManager().wrapForEncryption(plain));
          }
          int length = in.readInt();
          byte[] frame = scratch.bytes(length);
          in.readFully(frame, 0, length);
          if (--remaining == 0) {
            in.close();
          }
          return decoder.decode(frame, 0);
        } catch (IOException e) {
          throw new UncheckedIOException("Cannot read back " + file, e);
        }
      }
    };
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(file.toPath());
      IOUtils.close(streams.toArray(Closeable[]::new));
      streams.clear();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot remove " + file, e);
    }
  }
}
