package dev.longbow.datasource.parquet;

import dev.longbow.datasource.format.ByteSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TProtocolException;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/**
 * Fills parquet-java's metadata structures from untrusted bytes. The library's own entry points
 * believe any list length and any nesting, so a few bytes could exhaust the heap or the stack.
 */
final class Thrift {
  /** What {@link #parse} returns when the structure goes on beyond the bytes given. */
  static final int INCOMPLETE = -1;

  private static final int MAX_DEPTH = 64;

  private Thrift() {}

  /** Reads a structure that lies wholly within a range of the file. */
  static <T extends TBase<?, ?>> T read(T into, ByteSource source, ByteSource.Range range)
      throws IOException {
    byte[] bytes = new byte[Math.toIntExact(range.length())];
    source.readFully(range.offset(), ByteBuffer.wrap(bytes));
    if (parse(into, bytes, 0, bytes.length) == INCOMPLETE) {
      throw new Damage("its " + into.getClass().getSimpleName() + " is cut short");
    }
    return into;
  }

  /** Returns how many bytes the structure took. */
  static int parse(TBase<?, ?> into, byte[] bytes, int from, int to) {
    Input input = new Input(bytes, from, to);
    try {
      into.read(new BoundedProtocol(input));
      return input.at - from;
    } catch (TTransportException e) {
      return INCOMPLETE;
    } catch (TException | RuntimeException e) {
      // Thrift appends the whole structure to its message.
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s) Struct:.*", "");
      throw new Damage("its " + into.getClass().getSimpleName() + " is malformed: " + cause);
    }
  }

  private static final class BoundedProtocol extends TCompactProtocol {
    private int depth;

    BoundedProtocol(Input input) {
      super(input);
    }

    private void enter(int elements) throws TException {
      getTransport().checkReadBytesAvailable(elements);
      if (++depth > MAX_DEPTH) {
        throw new TProtocolException("it nests too deeply");
      }
    }

    @Override
    public TStruct readStructBegin() throws TException {
      enter(0);
      return super.readStructBegin();
    }

    @Override
    public void readStructEnd() throws TException {
      depth--;
      super.readStructEnd();
    }

    /** Sets begin here too. */
    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      enter(list.size);
      return list;
    }

    @Override
    public void readListEnd() {
      depth--;
    }

    @Override
    public void readSetEnd() {
      depth--;
    }

    @Override
    public TMap readMapBegin() throws TException {
      TMap map = super.readMapBegin();
      enter(map.size);
      return map;
    }

    @Override
    public void readMapEnd() {
      depth--;
    }
  }

  private static final class Input extends TTransport {
    private final byte[] bytes;
    private final int end;
    private int at;

    Input(byte[] bytes, int from, int to) {
      this.bytes = bytes;
      this.at = from;
      this.end = to;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws TTransportException {
      checkReadBytesAvailable(length);
      System.arraycopy(bytes, at, into, offset, length);
      at += length;
      return length;
    }

    @Override
    public void checkReadBytesAvailable(long length) throws TTransportException {
      if (length < 0 || length > end - at) {
        throw new TTransportException(TTransportException.END_OF_FILE);
      }
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void write(byte[] from, int offset, int length) {
      throw new UnsupportedOperationException();
    }
  }
}
