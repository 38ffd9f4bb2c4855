package dev.freshet.soak;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Just enough of SOCKS 5 to let a node reach the run's Redis servers, and nothing else. */
final class Gateway implements AutoCloseable {
  private static final byte[] NO_LOGIN_NEEDED = {5, 0};
  private static final byte[] CONNECTED = {5, 0, 0, 1, 0, 0, 0, 0, 0, 0};

  /** Version, command, a reserved byte, the type of address, and an IPv4 address. */
  private static final int BYTES_BEFORE_PORT = 8;

  private final InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  private final ServerSocket listener = new ServerSocket(0, 256, loopback);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Integer> allowedPorts;

  Gateway(List<Integer> allowedPorts) throws IOException {
    this.allowedPorts = allowedPorts;
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException closed) {
      threads.shutdown();
    }
  }

  private void serve(Socket client) {
    try (client) {
      var request = new DataInputStream(client.getInputStream());
      request.skipNBytes(1);
      request.skipNBytes(request.readUnsignedByte());
      client.getOutputStream().write(NO_LOGIN_NEEDED);
      request.skipNBytes(BYTES_BEFORE_PORT);
      int port = request.readUnsignedShort();
      if (allowedPorts.contains(port)) {
        var server = new Socket(loopback, port);
        threads.execute(() -> forward(server, client));
        try (server) {
          client.getOutputStream().write(CONNECTED);
          forward(client, server);
        }
      }
    } catch (IOException ended) {
      // The node sees its connection close, as it would without the gateway.
    }
  }

  private static void forward(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException ended) {
      // Either side going away ends the link.
    }
  }
}
