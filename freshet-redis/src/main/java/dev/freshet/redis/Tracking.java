package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * A connection on which a server announces the names of the keys that change under a prefix. This
 * is Redis's own client tracking, so writers do nothing for it, and it ends with the connection.
 */
final class Tracking implements RedisConsole.Changes {
  private final WatchedSocket socket = new WatchedSocket();

  Tracking(HostAndPort server, Access access, String prefix, Consumer<Object> names) {
    Connection connection;
    try {
      socket.setSoTimeout(Math.toIntExact(access.timeout().toMillis()));
      connection = new Connection(server, access, socket);
      // In RESP2 the names come only as messages to a subscriber, which may be the same client.
      String self = connection.ask(Query.of("CLIENT", "ID")).toString();
      connection.ask(
          Query.of("CLIENT", "TRACKING", "ON", "REDIRECT", self, "BCAST", "PREFIX", prefix));
      connection.ask(Query.of("SUBSCRIBE", "__redis__:invalidate"));
      socket.setSoTimeout(0);
    } catch (IOException | JedisConnectionException e) {
      close();
      throw Failures.cannotConnect(server, e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    var listener = new Thread(() -> listen(connection, names), "freshet-redis-tracking");
    listener.setDaemon(true);
    listener.start();
  }

  private void listen(Connection connection, Consumer<Object> names) {
    try {
      while (connection.read() instanceof List<?> message) {
        // After FLUSHALL the message holds no list.
        if (message.get(message.size() - 1) instanceof List<?> changed) {
          changed.forEach(names);
        }
      }
    } catch (JedisConnectionException e) {
      // Its owner finds it closed, and opens another.
    } finally {
      close();
    }
  }

  @Override
  public boolean isOpen() {
    return !socket.isClosed();
  }

  @Override
  public void close() {
    socket.abort();
  }
}
