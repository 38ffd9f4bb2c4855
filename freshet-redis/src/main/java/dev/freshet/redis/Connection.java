package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.redis.Request.Query;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/**
 * A logged-in connection, which one thread may write while another reads. It stands on Jedis's
 * protocol layer alone, so nothing beneath it reconnects or resends.
 */
final class Connection {
  private static final int OLDEST_VERSION = 7;
  private static final int BUFFER_SIZE = 32 * 1024;
  private static final int EPOCH_DIGITS = 16;

  private static final Query INFO = Query.of("INFO");
  private static final Query INFO_REPLICATION = Query.of("INFO", "replication");
  private static final Query CLUSTER_INFO = Query.of("CLUSTER", "INFO");
  private static final Query TIME = Query.of("TIME");

  final WatchedSocket socket;
  private final HostAndPort server;
  private final boolean holdsData;
  private final RedisInputStream in;
  private final RedisOutputStream out;
  private final boolean inCluster;
  private volatile ServerState state = ServerState.NONE;
  private volatile long lastUsed;

  Connection(HostAndPort server, Access access, WatchedSocket plain) throws IOException {
    this.socket = plain;
    this.server = server;
    this.holdsData = access.holdsData();
    plain.connect(server, access.timeout());
    Socket carrier = access.tls() == null ? plain : secure(plain, server, access.tls());
    in = new RedisInputStream(carrier.getInputStream(), BUFFER_SIZE);
    out = new RedisOutputStream(carrier.getOutputStream(), BUFFER_SIZE);
    logIn(access);
    inCluster = holdsData && checkServerAndFindCluster();
    endBatch();
    readState();
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  HostAndPort server() {
    return server;
  }

  /** What the server said of itself at the end of the last batch. */
  ServerState state() {
    return state;
  }

  /**
   * Fails if the server has closed an idle connection, and catches up with its epoch. A batch that
   * found out for itself could not be sent again.
   */
  void checkIfIdleFor(Duration idle) throws IOException {
    if (System.nanoTime() - lastUsed >= idle.toNanos()) {
      endBatch();
      readState();
    }
  }

  /** Starts a command of this many words. */
  void begin(int words) throws IOException {
    out.write(Protocol.ASTERISK_BYTE);
    out.writeIntCrLf(words);
  }

  void write(byte[] word) throws IOException {
    out.write(Protocol.DOLLAR_BYTE);
    out.writeIntCrLf(word.length);
    out.write(word);
    out.writeCrLf();
  }

  void write(List<byte[]> words) throws IOException {
    for (byte[] word : words) {
      write(word);
    }
  }

  void write(Query query) throws IOException {
    begin(query.words().size());
    write(query.words());
  }

  /** Asks for the server's state, which must come after the commands it vouches for, and sends. */
  void endBatch() throws IOException {
    if (holdsData) {
      write(INFO_REPLICATION);
      write(TIME);
    }
    if (inCluster) {
      write(CLUSTER_INFO);
    }
    out.flush();
  }

  /** Sends one query by itself, outside any batch. */
  Object ask(Query query) throws IOException {
    write(query);
    out.flush();
    return readOrFail();
  }

  /** The next reply. An error reply is returned, not thrown. */
  @SuppressWarnings("deprecation") // Its replacement in Jedis 8 is missing from Jedis 6.
  @Nullable Object read() {
    try {
      return Protocol.read(in);
    } catch (JedisDataException error) {
      return error;
    }
  }

  /** Reads the answers to {@link #endBatch}. */
  ServerState readState() {
    lastUsed = System.nanoTime();
    if (holdsData) {
      String replication = readText();
      List<?> time = (List<?>) readOrFail();
      String cluster = inCluster ? readText() : "";
      state =
          new ServerState(
              field(replication, "\nrole:").equals("master"),
              inCluster,
              inCluster && !field(cluster, "cluster_state:").equals("ok"),
              HexFormat.fromHexDigitsToLong(
                  field(replication, "\nmaster_replid:"), 0, EPOCH_DIGITS),
              inCluster ? Long.parseLong(field(cluster, "\ncluster_my_epoch:")) : 0,
              inCluster ? Long.parseLong(field(cluster, "\ncluster_current_epoch:")) : 0,
              number(time.get(0)) * 1000 + number(time.get(1)) / 1000);
    }
    return state;
  }

  private static Socket secure(Socket plain, HostAndPort server, SSLSocketFactory tls)
      throws IOException {
    SSLSocket socket =
        (SSLSocket) tls.createSocket(plain, server.getHost(), server.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private void logIn(Access access) throws IOException {
    List<Query> queries = new ArrayList<>();
    Access.Login login = access.login();
    if (login != null) {
      queries.add(
          login.user().isEmpty()
              ? Query.of("AUTH", login.password())
              : Query.of("AUTH", login.user(), login.password()));
    }
    if (access.database() != 0) {
      queries.add(Query.of("SELECT", Integer.toString(access.database())));
    }
    for (Query query : queries) {
      ask(query);
    }
  }

  private boolean checkServerAndFindCluster() throws IOException {
    write(INFO);
    out.flush();
    String info = readText();
    if (info.contains("\nsentinel_masters:")) {
      throw Failures.misconfigured(
          Failures.at(server) + " is a Sentinel. Use redis-sentinel://HOST:PORT/NAME.");
    }
    String version = field(info, "\nredis_version:");
    if (Integer.parseInt(version.replaceFirst("\\..*", "")) < OLDEST_VERSION) {
      throw Failures.misconfigured(
          Failures.at(server) + " is version " + version + ". Use Redis 7 or later, or Valkey.");
    }
    return info.contains("\ncluster_enabled:1");
  }

  private Object readOrFail() {
    Object reply = read();
    if (reply instanceof JedisDataException error) {
      throw Failures.refused(server, error);
    }
    return Objects.requireNonNull(reply);
  }

  private String readText() {
    return new String((byte[]) readOrFail(), ISO_8859_1);
  }

  private String field(String info, String label) {
    int at = info.indexOf(label);
    if (at < 0) {
      throw Failures.misconfigured(
          Failures.at(server)
              + " leaves \""
              + label.strip()
              + "\" out of INFO, so a restart or failover could bring back old values unnoticed."
              + " Connect to the server itself rather than a proxy, or use another server.");
    }
    return info.substring(at + label.length(), info.indexOf('\r', at));
  }

  private static long number(Object digits) {
    return Long.parseLong(Layout.text(digits));
  }
}
