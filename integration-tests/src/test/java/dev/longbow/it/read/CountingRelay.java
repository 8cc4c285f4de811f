package dev.longbow.it.read;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Stands before an HTTP server on loopback, and counts its ranged requests and the bytes it sends.
 */
final class CountingRelay implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = Collections.synchronizedList(new ArrayList<>());
  final AtomicLong rangedRequests = new AtomicLong();
  final AtomicLong bytesSent = new AtomicLong();

  CountingRelay(int serverPort) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            sockets.addAll(List.of(client, server));
            threads.submit(() -> copy(client, server, true));
            threads.submit(() -> copy(server, client, false));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private Void copy(Socket from, Socket to, boolean requests) throws IOException {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        if (!requests) {
          bytesSent.addAndGet(count);
        } else if (new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains("Range: ")) {
          rangedRequests.incrementAndGet();
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : List.copyOf(sockets)) {
      socket.close();
    }
    threads.shutdown();
  }
}
