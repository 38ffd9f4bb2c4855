package dev.freshet.servers;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Free loopback ports. */
final class Ports {
  static final String HOST = "127.0.0.1";

  // Below the range that outgoing connections use, so that none of them can take a server's port
  // while it restarts. That also holds for a Redis Cluster bus, which listens 10,000 higher.
  private static final int FIRST = 12_000;
  private static final int LAST = 22_000;
  private static final int ATTEMPTS = 100;

  private Ports() {}

  static InetAddress loopback() throws IOException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  }

  static int free() throws IOException {
    try (ServerSocket socket = listen()) {
      return socket.getLocalPort();
    }
  }

  static ServerSocket listen() throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
        return new ServerSocket(port, 256, loopback());
      } catch (BindException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
