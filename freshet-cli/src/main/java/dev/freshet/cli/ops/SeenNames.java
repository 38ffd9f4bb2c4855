package dev.freshet.cli.ops;

import dev.freshet.cli.common.Output;
import dev.freshet.cli.ops.Names.Name;
import dev.freshet.redis.RedisConsole;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names behind the log's hashes, learned from the keys that Redis says have changed. */
final class SeenNames implements AutoCloseable {
  private static final int MAX_NAMES = 200_000;

  private final RedisConsole console;
  private final Output output;
  private final Map<String, RedisConsole.Changes> byServer = new HashMap<>();
  private final Map<Long, Key> latest = new LinkedHashMap<>(16, 0.75f, true);
  private boolean refused;

  SeenNames(Store store, Output output) {
    this.console = new RedisConsole(store);
    this.output = output;
  }

  /** Listens to every primary that it does not hear yet. */
  void listen() {
    byServer.values().removeIf(changes -> !changes.isOpen());
    for (RedisConsole.Server server : console.primaries()) {
      try {
        if (!refused) {
          byServer.computeIfAbsent(server.address(), address -> server.track(this::add));
        }
      } catch (StoreException e) {
        // A server that is down is tried again on the next call.
        if (e.kind() == StoreException.Kind.MISCONFIGURED) {
          refused = true;
          output.note(
              "Redis will not name the keys, so only hashes are shown. Allow this user +client|id"
                  + " +client|tracking +subscribe &__redis__:invalidate");
        }
      }
    }
  }

  boolean areRefused() {
    return refused;
  }

  private synchronized void add(Key key) {
    latest.put(key.hash(), key);
    if (latest.size() > MAX_NAMES) {
      latest.remove(latest.keySet().iterator().next());
    }
  }

  synchronized @Nullable Name of(long hash) {
    Key key = latest.get(hash);
    return key == null ? null : Names.of(key);
  }

  @Override
  public void close() {
    byServer.values().forEach(RedisConsole.Changes::close);
  }
}
