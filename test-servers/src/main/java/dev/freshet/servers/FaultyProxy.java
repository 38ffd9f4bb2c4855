package dev.freshet.servers;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy between two loopback ports, with the faults of a network. Thread-safe. */
public final class FaultyProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int targetPort;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private volatile boolean refusing;
  private volatile boolean droppingRequests;
  private volatile boolean droppingReplies;
  private volatile Duration delay = Duration.ZERO;
  private volatile Duration distance = Duration.ZERO;

  private FaultyProxy(ServerSocket listener, int targetPort) {
    this.listener = listener;
    this.targetPort = targetPort;
  }

  /** Starts a healthy proxy in front of a loopback port. */
  public static FaultyProxy to(int targetPort) {
    try {
      FaultyProxy proxy = new FaultyProxy(Ports.listen(), targetPort);
      spawn(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Returns the target's Redis URI or JDBC URL, changed to go through this proxy. */
  public String route(String address) {
    String target = Ports.HOST + ":" + targetPort;
    if (!address.contains(target)) {
      throw new IllegalArgumentException("The address must name the proxy's target, " + target);
    }
    return address.replace(target, Ports.HOST + ":" + port());
  }

  /** Closes the connections that exist now. Call {@link #refuse} first to keep clients out. */
  public synchronized void cut() {
    links.forEach(Link::close);
  }

  /** Closes each new connection as soon as it is made. Existing ones go on. */
  public void refuse() {
    refusing = true;
  }

  /** Silently discards traffic in both directions, so that clients time out. */
  public void drop() {
    droppingRequests = true;
    droppingReplies = true;
  }

  /** Silently discards replies only: commands run, but their senders never hear of it. */
  public void dropReplies() {
    droppingReplies = true;
  }

  /**
   * Delays all traffic by this long in each direction, as distance does: chunks travel together.
   */
  public void distance(Duration delay) {
    this.distance = delay;
  }

  /** Holds each chunk of traffic for this long before it takes the next, in each direction. */
  public void delay(Duration delay) {
    this.delay = delay;
  }

  /** Ends all faults. Connections that lost bytes are closed, since TCP never skips any. */
  public synchronized void heal() {
    refusing = false;
    droppingRequests = false;
    droppingReplies = false;
    delay = Duration.ZERO;
    distance = Duration.ZERO;
    links.stream().filter(link -> link.lostBytes).forEach(Link::close);
  }

  @Override
  public void close() {
    refuse();
    closeQuietly(listener);
    cut();
  }

  private void accept() {
    try {
      while (true) {
        admit(new Link(listener.accept()));
      }
    } catch (IOException closed) {
      close();
    }
  }

  // Synchronized with cut, so that no connection slips in between a refuse and a cut.
  private synchronized void admit(Link link) {
    if (refusing) {
      link.close();
    } else {
      links.add(link);
      spawn(link::run);
    }
  }

  private static void spawn(Runnable task) {
    Thread thread = new Thread(task, "faulty-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The socket is unusable either way.
    }
  }

  /** One client's connection, and its counterpart to the target. */
  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private boolean lostBytes;

    Link(Socket client) {
      this.client = client;
    }

    void run() {
      try {
        server.connect(new InetSocketAddress(Ports.loopback(), targetPort));
      } catch (IOException targetDown) {
        close();
        return;
      }
      spawn(() -> forward(server, client));
      forward(client, server);
    }

    private void forward(Socket from, Socket to) {
      byte[] buffer = new byte[64 * 1024];
      DelayLine line = null;
      try {
        to.setTcpNoDelay(true);
        InputStream in = from.getInputStream();
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          if (loses(from)) {
            continue;
          }
          Duration wait = delay;
          if (!wait.isZero()) {
            Thread.sleep(wait.toMillis(), wait.toNanosPart() % 1_000_000);
          }
          if (line == null && !distance.isZero()) {
            line = new DelayLine(to);
            spawn(line::run);
          }
          if (line == null) {
            to.getOutputStream().write(buffer, 0, length);
          } else {
            line.add(Arrays.copyOf(buffer, length), distance);
          }
        }
      } catch (IOException | InterruptedException ended) {
        // Either side going away ends the link.
      } finally {
        close();
      }
    }

    private boolean loses(Socket from) {
      // Synchronized with heal, which must see every link that has lost bytes.
      synchronized (FaultyProxy.this) {
        boolean dropping = from == client ? droppingRequests : droppingReplies;
        lostBytes |= dropping;
        return dropping;
      }
    }

    void close() {
      closeQuietly(client);
      closeQuietly(server);
      links.remove(this);
    }
  }
}
