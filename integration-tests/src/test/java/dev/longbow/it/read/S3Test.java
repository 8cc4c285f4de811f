package dev.longbow.it.read;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Reads through S3A from S3Proxy, an S3 server that checks signatures. */
@Tag("slow")
class S3Test extends RemoteReads {
  private static Process server;
  private static CountingRelay relay;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException, InterruptedException {
    // Hadoop 3.4.1 predates the SDK's checksums on every request.
    System.setProperty("aws.requestChecksumCalculation", "WHEN_REQUIRED");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }

    Files.write(
        home.resolve("settings"),
        List.of(
            "s3proxy.endpoint=http://127.0.0.1:" + port,
            "s3proxy.authorization=aws-v2-or-v4",
            "s3proxy.identity=test",
            "s3proxy.credential=test",
            "s3proxy.ignore-unknown-headers=true",
            "jclouds.provider=transient",
            "jclouds.identity=test",
            "jclouds.credential=test"));
    server = ChildJvm.start(home, "-jar", ChildJvm.jar("s3proxy"), "--properties", "settings");
    while (!accepts(port)) {
      if (server.waitFor(200, TimeUnit.MILLISECONDS)) {
        throw new IOException(Files.readString(home.resolve("log")));
      }
    }
    relay = new CountingRelay(port);
    try (S3Client client =
        S3Client.builder()
            .endpointOverride(URI.create("http://127.0.0.1:" + port))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .httpClientBuilder(ApacheHttpClient.builder())
            .credentialsProvider(() -> AwsBasicCredentials.create("test", "test"))
            .build()) {
      client.createBucket(request -> request.bucket("lake"));
    }
  }

  private static boolean accepts(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (ConnectException e) {
      return false;
    }
  }

  @AfterAll
  static void stop() throws IOException, InterruptedException {
    server.destroyForcibly().waitFor();
    relay.close();
  }

  @Override
  String newRoot() {
    return "s3a://lake/" + UUID.randomUUID();
  }

  @Override
  Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint", "http://127.0.0.1:" + relay.port(),
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", "test",
        "fs.s3a.secret.key", "test",
        "fs.s3a.fast.upload.buffer", "array",
        "fs.s3a.impl.disable.cache", "true");
  }

  @Override
  long bytesServed() {
    return relay.bytesSent.get();
  }

  @Override
  long readsServed() {
    return relay.rangedRequests.get();
  }
}
