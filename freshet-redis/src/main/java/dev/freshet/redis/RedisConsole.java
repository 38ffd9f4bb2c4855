package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.redis.Request.Query;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import redis.clients.jedis.HostAndPort;

/**
 * What the {@code freshet} command asks of the servers, beyond the steps of a store. <b>Not for
 * applications:</b> it may change in any release.
 */
public final class RedisConsole {
  private final Steps store;

  /** Looks through a store that {@link RedisStore} has built. */
  public RedisConsole(Store store) {
    this.store = (Steps) store;
  }

  /** The servers that hold the namespace now: one, unless they are a Cluster. */
  public List<Server> primaries() {
    return store.topology.primaries().stream().map(Server::new).toList();
  }

  /** Whether any copy of a wide tag is stored. */
  public boolean holds(Key wideTag) {
    return store.fetch(store.withCopies(List.of(wideTag))).stream()
        .anyMatch(entry -> !entry.equals(Entry.ABSENT));
  }

  /** A part of a scan. The next one starts from the cursor, unless this is the last. */
  public record Page(List<Key> keys, String cursor) {
    /** The cursor of the first page. */
    public static final String START = "0";

    /** Whether the scan has come round to its start. */
    public boolean isLast() {
      return cursor.equals(START);
    }
  }

  /** Names of keys as they change on one server. */
  public interface Changes extends AutoCloseable {
    /** False once the connection is lost. */
    boolean isOpen();

    @Override
    void close();
  }

  /** One primary. */
  public final class Server {
    private final HostAndPort address;

    private Server(HostAndPort address) {
      this.address = address;
    }

    /** Its host and port. */
    public String address() {
      return address.toString();
    }

    /** The fields of INFO. */
    public Map<String, String> info() {
      Map<String, String> fields = new HashMap<>();
      Layout.text(ask("INFO").value())
          .lines()
          .map(line -> line.split(":", 2))
          .filter(field -> field.length == 2)
          .forEach(field -> fields.put(field[0], field[1]));
      return fields;
    }

    /** Looks at about this many of the server's keys, and returns those in the namespace. */
    public Page scan(String cursor, int count) {
      List<?> answer =
          ask("SCAN", cursor, "MATCH", store.prefix + '*', "COUNT", Integer.toString(count)).list();
      List<Key> keys = ((List<?>) answer.get(1)).stream().map(this::key).toList();
      return new Page(keys, Layout.text(answer.get(0)));
    }

    /** Tells the listener, on another thread, of each key in the namespace that changes. */
    public Changes track(Consumer<Key> listener) {
      return new Tracking(
          address, store.servers.access(), store.prefix, name -> listener.accept(key(name)));
    }

    private Key key(Object name) {
      return new Key(new String((byte[]) name, UTF_8).substring(store.prefix.length()));
    }

    private Reply ask(String... words) {
      return Failures.await(store.servers.ask(address, Query.of(words)));
    }
  }
}
